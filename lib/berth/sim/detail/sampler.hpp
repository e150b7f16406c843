// Makes the rows of the trajectories, with the further columns that a scenario asks for.
#pragma once

#include <string>
#include <vector>

#include <berth/sim/detail/mechanism_columns.hpp>
#include <berth/sim/detail/world.hpp>

namespace berth::detail {

class Sampler {
 public:
  Sampler(const Scenario& scenario, const World& world);

  /// Those that are sampled, in order.
  [[nodiscard]] const std::vector<std::size_t>& bodies() const { return bodies_; }
  [[nodiscard]] std::vector<std::string> extra_columns(std::size_t body) const;
  /// Its extras are good until the next call. It does not allocate.
  [[nodiscard]] Sample sample(std::size_t body, double time);

 private:
  void add(std::initializer_list<double> values) { extras_.insert(extras_.end(), values); }
  void add(const Vector3d& vector) { add({vector.x(), vector.y(), vector.z()}); }
  void add_group(OutputSpec::Columns group, const Sample& sample);
  void add_forces(const Sample& sample);
  void add_relative_state(const Sample& sample);

  const OutputSpec& output_;
  const World& world_;
  MechanismColumns mechanism_columns_;
  std::vector<std::size_t> bodies_;
  std::optional<std::size_t> relative_to_;
  std::vector<double> extras_;
};

}  // namespace berth::detail
