#include <utility>

#include <berth/support/error.hpp>

namespace berth {
namespace {

std::string located(const std::string& file, const std::string& place, const std::string& reason) {
  return (file.empty() ? "" : file + ": ") + (place.empty() ? "" : place + ": ") + reason;
}

}  // namespace

Error::Error(Kind kind, std::string file, std::string place, std::string reason)
    : std::runtime_error(located(file, place, reason)),
      kind_(kind),
      file_(std::move(file)),
      place_(std::move(place)),
      reason_(std::move(reason)) {}

Error Error::input(std::string file, std::string place, std::string reason) {
  return {Kind::input, std::move(file), std::move(place), std::move(reason)};
}

Error Error::run(std::string reason) { return {Kind::run, "", "", std::move(reason)}; }

Error Error::in_file(const std::string& file) const { return {kind_, file_.empty() ? file : file_, place_, reason_}; }

std::string Warning::text() const { return located(file, place, reason); }

}  // namespace berth
