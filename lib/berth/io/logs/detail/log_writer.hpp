// What the writers of other programs' formats have in common.
#pragma once

#include <berth/sim/simulation.hpp>

namespace berth::detail {

/// Hears a whole run, from its start.
class LogWriter : public Observer {
 public:
  virtual void observe(Simulation& simulation) { simulation.add_observer(*this); }
  /// Ends the files, however far the run came.
  virtual void close() {}
};

}  // namespace berth::detail
