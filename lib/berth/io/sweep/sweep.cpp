#include <berth/io/sweep/detail/sweep_job.hpp>
#include <berth/io/sweep/sweep.hpp>
#include <berth/io/text/detail/text_file.hpp>

namespace berth {

SweepResult sweep_text(std::string_view text, const SweepOptions& options, const std::filesystem::path& path) {
  return detail::SweepJob(text, path, options).run();
}

SweepResult sweep(const std::filesystem::path& scenario, const SweepOptions& options) {
  return sweep_text(detail::read_text(scenario, detail::limits::json_file_bytes), options, scenario);
}

}  // namespace berth
