// Ctrl-C and a polite kill, as a request to stop that long work can look for.
#pragma once

namespace berth::cli {

/// From now on the first SIGINT or SIGTERM only raises the request. A second one ends the program as usual.
void catch_interrupts();

[[nodiscard]] bool interrupt_requested();

}  // namespace berth::cli
