// A scenario's document with the draws of one run in it.
#pragma once

#include <berth/io/sweep/detail/plan.hpp>

namespace berth::detail {

/// The JSON Pointers of all that differs from one run to the next.
[[nodiscard]] std::vector<std::string> drawn_pointers(const SweepPlan& plan);

/// It is changed in place from run to run, so each thread has its own. The plan must outlive it.
class DrawnDocument {
 public:
  DrawnDocument(const SweepPlan& plan, std::uint64_t seed);
  DrawnDocument(const DrawnDocument&) = delete;
  DrawnDocument& operator=(const DrawnDocument&) = delete;

  /// Makes the document that of this run, and gives the values of its draws' columns.
  const std::vector<double>& draw_run(std::uint64_t run);
  [[nodiscard]] const nlohmann::json& json() const { return document_; }
  /// What --set needs to make the same values in the scenario that the plan was read from.
  [[nodiscard]] std::vector<std::string> overrides() const;

 private:
  /// Where a target is in the document, with each of its numbers and their mirrors.
  struct Slots {
    nlohmann::json* whole = nullptr;
    std::vector<std::pair<nlohmann::json*, nlohmann::json*>> numbers;

    [[nodiscard]] double get(std::size_t index) const { return numbers[index].first->get<double>(); }
    void set(std::size_t index, double value) const { *numbers[index].first = *numbers[index].second = value; }
  };

  void apply(const Dispersion& dispersion, const Slots& slots);
  void turn(const Target& target, const Slots& slots) const;

  const SweepPlan& plan_;
  std::uint64_t seed_;
  nlohmann::json document_;
  std::vector<Slots> slots_;
  std::vector<double> drawn_, columns_;
};

}  // namespace berth::detail
