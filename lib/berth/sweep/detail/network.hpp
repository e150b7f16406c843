// Processes that send one another bytes, as MPI's do.
#pragma once

#include <optional>
#include <string>

namespace berth::detail {

/// Messages between two ranks keep their order. Neither send() nor poll() waits for the other side.
class Network {
 public:
  struct Message {
    int from = 0;
    std::string bytes;
  };

  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// The number of ranks on this machine.
  [[nodiscard]] virtual int neighbours() const = 0;
  virtual void send(int to, std::string bytes) = 0;
  [[nodiscard]] virtual std::optional<Message> poll() = 0;
  /// Every rank calls it once all messages have been polled. If one ends without it, the launcher ends the others.
  virtual void leave() = 0;
};

}  // namespace berth::detail
