#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include <berth/core/principal_axes.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/validation/detail/interpolation.hpp>
#include <berth/validation/detail/judging.hpp>
#include <berth/validation/detail/mass_comparison.hpp>

namespace berth::detail {
namespace {

template <class Values>
double scaled_error(const Values& ours, const Values& recorded) {
  return (ours - recorded).cwiseAbs().maxCoeff() / std::max(1.0, recorded.cwiseAbs().maxCoeff());
}

}  // namespace

MassJudge::MassJudge(const Scenario& scenario, const Recording& recording, const Tolerances& tolerances)
    : scenario_(scenario), records_(recording.masses), result_{recording.mass_file, {.tolerance = tolerances.mass}} {}

std::optional<double> MassJudge::next_time() const {
  return next_ < records_.size() ? std::optional(records_[next_].time) : std::nullopt;
}

void MassJudge::judge_at(double time, const std::function<BodyMass(std::size_t)>& mass_of) {
  for (; next_ < records_.size(); ++next_) {
    const RecordedMass& record = records_[next_];
    if (same_logged_time(record.time, time)) {
      judge(record, mass_of(record.body));
    } else if (record.time > time) {
      return;
    }
  }
}

void MassJudge::judge(const RecordedMass& recorded, const BodyMass& ours) {
  const BodySpec& body = scenario_.bodies.at(recorded.body);
  const Matrix3d inertia = rotated_tensor(body.body_axes.inverse(), ours.composite.inertia);
  const std::string parent = ours.parent ? scenario_.bodies[*ours.parent].name : "";
  const std::pair<double, std::string_view> errors[] = {
      {scaled_error(Vector3d(ours.composite.mass, 0, 0), Vector3d(recorded.mass, 0, 0)), "mass"},
      {scaled_error(ours.composite.center, recorded.center), "centre of mass"},
      {scaled_error(inertia, recorded.inertia), "inertia"},
      {recorded.principal_moments ? scaled_error(principal_axes(inertia).moments, *recorded.principal_moments) : 0,
       "principal moments"},
      {recorded.parent.value_or(parent) == parent ? 0 : std::numeric_limits<double>::infinity(), "parent"}};
  const auto& [error, what] = *std::max_element(std::begin(errors), std::end(errors));
  if (result_.gap.samples == 0 || error > result_.gap.largest) {
    result_.worst = fmt::format("the {} of {}", what, in_quotes(body.name));
  }
  result_.gap.add(recorded.time, error);
}

void MassJudge::add_to(Comparison& comparison, const std::vector<EventMark>& events) const {
  if (result_.file.empty()) return;
  mark_nearest_event(comparison.mass.emplace(result_).gap, events);
  if (const std::size_t left_out = records_.size() - result_.gap.samples; left_out > 0) {
    comparison.warnings.push_back(
        {result_.file, "",
         fmt::format("{} of {} records are left out, at times outside the run", left_out, records_.size())});
  }
}

}  // namespace berth::detail
