#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/io/report/detail/comparison_view.hpp>
#include <berth/io/report/detail/page.hpp>
#include <berth/io/report/detail/reports.hpp>
#include <berth/support/version.hpp>

namespace berth::detail {
namespace {

nlohmann::json case_view(const ValidationCase& entry, std::size_t trajectories) {
  nlohmann::json view;
  view["name"] = entry.name;
  view["passed"] = entry.passed();
  view["comparison"] = comparison_view(entry.comparison, trajectories);
  view["notes"] = view["warnings"] = nlohmann::json::array();
  if (entry.error) view["notes"].push_back(entry.error->what());
  for (const Warning& warning : entry.comparison.warnings)
    view["warnings"].push_back(
        Warning{std::filesystem::path(warning.file).filename(), warning.place, warning.reason}.text());
  double end_time = 0;
  for (const TrajectoryComparison& result : entry.comparison.trajectories) {
    if (!result.history.empty()) end_time = std::max(end_time, result.history.back().time);
  }
  view["end_time"] = end_time;
  return view;
}

}  // namespace

std::string suite_report(const std::vector<ValidationCase>& cases) {
  std::size_t trajectories = 0, passed = 0;
  for (const ValidationCase& entry : cases) {
    trajectories += entry.comparison.trajectories.size();
    passed += entry.passed() ? 1 : 0;
  }
  nlohmann::json page = new_page("suite", "Validation");
  set_verdict(page, passed > 0 && passed == cases.size(), fmt::format("{} of {} passed", passed, cases.size()));
  add_fact(page, "Cases", std::to_string(cases.size()));
  add_fact(page, "Trajectories", std::to_string(trajectories));
  add_fact(page, "Run by", fmt::format("berth {}", version()));
  page["cases"] = nlohmann::json::array();
  for (const ValidationCase& entry : cases) page["cases"].push_back(case_view(entry, trajectories));
  return page_html(page);
}

}  // namespace berth::detail
