// berth report: one HTML file from the results of a run or a sweep.
#include <memory>

#include <fmt/core.h>

#include <berth/io/report/detail/reports.hpp>
#include <berth/io/results/detail/files.hpp>

#include "commands.hpp"

namespace berth::cli {
namespace {

struct ReportArguments {
  std::string folder, out;
};

}  // namespace

void write_report(const std::filesystem::path& folder, std::filesystem::path file) {
  if (file.empty()) file = folder / detail::report_name;
  detail::write_named_file(file, detail::folder_report(folder));
  fmt::print("Wrote the report to {}\n", file.string());
}

Work report_command(CLI::App& command) {
  const auto arguments = std::make_shared<ReportArguments>();
  command.add_option("DIR", arguments->folder, "The results of a run or a sweep")->required();
  command.add_option("--out", arguments->out, "The page to write. By default DIR/report.html")->type_name("FILE");
  return [arguments] {
    write_report(arguments->folder, arguments->out);
    return Exit::success;
  };
}

}  // namespace berth::cli
