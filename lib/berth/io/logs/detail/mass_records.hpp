// Recorded mass trees: JSON as `berth mass` prints it, and JEOD's printout.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <berth/validation/recording.hpp>

namespace berth::detail {

/// Finds the bodies that a reference names. The scenario must outlive it.
class BodyNames {
 public:
  explicit BodyNames(const Scenario& scenario);

  /// Throws an input Error at that place if there is no such body.
  [[nodiscard]] std::size_t find(std::string_view name, const std::string& file, const std::string& place) const;

 private:
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::size_t> indices_;
};

/// In order of time. A printout gives no time, so it is of `printout_time`, or else of the end of the run.
[[nodiscard]] std::vector<RecordedMass> parse_mass_records(std::string_view text, const std::string& file,
                                                           const Scenario& scenario,
                                                           std::optional<double> printout_time);

}  // namespace berth::detail
