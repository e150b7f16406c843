// The module berth-mpi.so: a Network on MPI_COMM_WORLD. MPI's own errors end the job, as they do by default.
#include <list>
#include <set>

#include <mpi.h>

#include <berth/sweep/detail/network.hpp>

namespace {

class MpiNetwork final : public berth::detail::Network {
 public:
  MpiNetwork() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);  // Only the main thread calls MPI.
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours_);
    MPI_Comm_free(&machine);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int neighbours() const override { return neighbours_; }

  void send(int to, std::string bytes) override {
    Transfer& out = sending_.emplace_back(Transfer{to, std::move(bytes)});
    MPI_Isend(out.bytes.data(), static_cast<int>(out.bytes.size()), MPI_BYTE, to, tag, MPI_COMM_WORLD, &out.request);
  }

  std::optional<Message> poll() override {
    sending_.remove_if([](Transfer& out) { return out.is_done(); });
    start_receiving();
    std::set<int> held_up;  // A short message must not pass a long one from the same rank.
    for (auto in = receiving_.begin(); in != receiving_.end(); ++in) {
      if (held_up.count(in->peer) == 0 && in->is_done()) {
        Message message{in->peer, std::move(in->bytes)};
        receiving_.erase(in);
        return message;
      }
      held_up.insert(in->peer);
    }
    return std::nullopt;
  }

  void leave() override {
    for (Transfer& out : sending_) MPI_Wait(&out.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

 private:
  static constexpr int tag = 0;

  struct Transfer {
    int peer = 0;
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;

    [[nodiscard]] bool is_done() {
      int done = 0;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    }
  };

  /// A long message may move only while its sender is also in MPI, so it is not waited for.
  void start_receiving() {
    for (;;) {
      int found = 0, length = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &found, &status);
      if (found == 0) return;
      MPI_Get_count(&status, MPI_BYTE, &length);
      Transfer& in =
          receiving_.emplace_back(Transfer{status.MPI_SOURCE, std::string(static_cast<std::size_t>(length), '\0')});
      MPI_Irecv(in.bytes.data(), length, MPI_BYTE, in.peer, tag, MPI_COMM_WORLD, &in.request);
    }
  }

  int rank_ = 0, size_ = 1, neighbours_ = 1;
  std::list<Transfer> sending_, receiving_;  // MPI holds the addresses of their bytes.
};

}  // namespace

/// Joins the job. The network lasts as long as the process.
extern "C" berth::detail::Network* berth_join_mpi() {
  static MpiNetwork network;
  return &network;
}
