#include <berth/io/logs/detail/run_summary.hpp>

namespace berth::detail {

RunSummary summary_beside(const std::filesystem::path&) { return {}; }

}  // namespace berth::detail
