#include <atomic>
#include <csignal>

#include "interrupt.hpp"

namespace berth::cli {
namespace {

std::atomic<bool> interrupted{false};

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool interrupt_requested() { return interrupted; }

}  // namespace berth::cli
