// The columns that a body's joint and equipment add to its trajectory.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <berth/sim/detail/world.hpp>

namespace berth::detail {

class MechanismColumns {
 public:
  MechanismColumns(const Scenario& scenario, const World& world);

  void add_names(std::size_t body, std::vector<std::string>& names) const;
  void add_values(std::size_t body, double time, std::vector<double>& values) const;

 private:
  const World& world_;
  std::map<std::size_t, int> freedoms_;  // The most that each body's joint may ever have.
};

}  // namespace berth::detail
