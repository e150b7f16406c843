// However the runs are shared out, the rows are the same bytes.
#include <cmath>
#include <deque>
#include <future>
#include <mutex>

#include <helpers/checks.hpp>
#include <sweep/swept.hpp>

#include <berth/io/sweep/detail/stored_sweeps.hpp>

namespace berth::test {
namespace {

/// Ranks that are threads of this process.
struct Mailboxes {
  std::mutex mutex;
  std::vector<std::deque<detail::Network::Message>> waiting;
};

class LocalRank : public detail::Network {
 public:
  LocalRank(Mailboxes& boxes, int rank) : boxes_(boxes), rank_(rank) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(boxes_.waiting.size()); }
  [[nodiscard]] int neighbours() const override { return size(); }
  void leave() override {}

  void send(int to, std::string bytes) override {
    const std::lock_guard lock(boxes_.mutex);
    boxes_.waiting[to].push_back({rank_, std::move(bytes)});
  }

  std::optional<Message> poll() override {
    const std::lock_guard lock(boxes_.mutex);
    if (boxes_.waiting[rank_].empty()) return std::nullopt;
    Message message = std::move(boxes_.waiting[rank_].front());
    boxes_.waiting[rank_].pop_front();
    return message;
  }

 private:
  Mailboxes& boxes_;
  int rank_;
};

const std::vector<std::string> coarse_steps{"/integrator/step=0.1"};

}  // namespace

TEST_CASE("any number of threads gives the same rows") {
  const Swept one = swept(separation(), {.runs = 61, .seed = 5, .overrides = coarse_steps, .threads = 1});
  CHECK(one.result.failed == 0);
  for (const unsigned threads : {2, 7}) {
    CHECK(swept(separation(), {.runs = 61, .seed = 5, .overrides = coarse_steps, .threads = threads}).rows == one.rows);
  }
  CHECK(swept(separation(), {.runs = 61, .seed = 6, .overrides = coarse_steps}).rows != one.rows);
  CHECK(one.rows.starts_with(swept(separation(), {.runs = 9, .seed = 5, .overrides = coarse_steps}).rows));
}

TEST_CASE("threads share a gravity field, the Earth's rotation, the Sun and the air") {
  const std::string text =
      R"({"berth": 1, "epoch": "2020-03-01T00:00:00 UTC", "duration": 300, "output": {"every": 300},
    "environment": {"central_body": "earth", "gravity": {"model": "gemt1", "degree": 8}, "third_bodies": ["sun", "moon"],
                    "atmosphere": {"model": "met", "f107": 130, "f107_mean": 130, "ap": 15}},
    "bodies": [{"name": "a", "mass": 100, "inertia": [1, 2, 2], "drag": {"cd": 2, "area": 1},
                "state": {"orbit": {"semi_major_axis": 6.7e6, "inclination": 1}}}],
    "dispersions": [{"path": "/bodies/0/drag/cd", "normal": {"sigma": 0.1}}]})";
  const Swept one = swept(text, {.runs = 12, .threads = 1});
  CHECK(one.result.failed == 0);
  CHECK(swept(text, {.runs = 12, .threads = 4}).rows == one.rows);
}

TEST_CASE("ranks with threads of their own give the same rows") {
  const SweepOptions options{.runs = 150, .overrides = coarse_steps, .threads = 2};
  Mailboxes boxes;
  boxes.waiting.resize(3);
  const auto serve = [&](int rank) {
    LocalRank network(boxes, rank);
    detail::SweepJob(separation(), "elsewhere/scenario.json", options).serve(network);
  };
  std::future<void> second = std::async(std::launch::async, serve, 1), third = std::async(std::launch::async, serve, 2);
  LocalRank first(boxes, 0);
  const Swept shared = swept(separation(), options, detail::widest_vector_unit(), &first);
  second.get();
  third.get();
  CHECK(shared.account.threads == 6);
  CHECK(shared.rows == swept(separation(), options).rows);
  for (const auto& box : boxes.waiting) CHECK(box.empty());
}

TEST_CASE("a sweep that its callback interrupts goes on from there") {
  const ScratchFolder folder;
  SweepOptions options{.runs = 400, .overrides = coarse_steps, .threads = 1, .out = folder.path()};
  options.progress = [](std::uint64_t done, std::uint64_t /*total*/) { return done == 0; };
  const SweepResult part = sweep_text(separation(), options);
  CHECK(!part.complete);
  CHECK(part.columns[0].values.size() == part.runs);
  CHECK(!std::filesystem::exists(folder.path() / "runs.csv"));
  options.progress = [&](std::uint64_t done, std::uint64_t /*total*/) {
    if (done > part.runs) throw std::runtime_error("the caller's own");
    return true;
  };
  check_refusal([&] { return sweep_text(separation(), options); }, {"the caller's own"});
  options.progress = {};
  const SweepResult whole = sweep_text(separation(), options);
  options.out.clear();
  CHECK(whole.complete);
  CHECK(whole.columns.back().values == sweep_text(separation(), options).columns.back().values);
  CHECK(whole.columns.back().values == detail::read_stored_sweep(folder.path()).result.columns.back().values);
}

TEST_CASE("an interruption does not wait for long runs to end") {
  const std::string text = R"({"berth": 1, "duration": 9e9, "integrator": {"method": "rk4", "step": 1},
    "bodies": [{"name": "a", "mass": 1, "inertia": [1, 2, 2], "state": {"rate": [1e-3, 1e-3, 0]}}]})";
  for (const bool lanes : {false, true}) {
    int calls = 0;
    const auto progress = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) { return ++calls < 3; };
    CHECK(sweep_text(text, {.runs = 16, .threads = 2, .lanes = lanes, .progress = progress}).runs == 0);
  }
}

}  // namespace berth::test
