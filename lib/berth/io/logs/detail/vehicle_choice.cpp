#include <fmt/core.h>

#include <berth/io/logs/detail/vehicle_choice.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

/// Whether `part` stands in `name` with an end or one of `borders` on each side.
bool has_part(std::string_view name, std::string_view part, std::string_view borders) {
  const auto is_border = [&](std::size_t at) { return at >= name.size() || borders.find(name[at]) != borders.npos; };
  for (std::size_t at = name.find(part); !part.empty() && at != name.npos; at = name.find(part, at + 1)) {
    if ((at == 0 || is_border(at - 1)) && is_border(at + part.size())) return true;
  }
  return false;
}

std::string listed_vehicles(const std::vector<std::string>& vehicles) {
  constexpr std::size_t most = 10;
  std::string list;
  for (std::size_t i = 0; i < std::min(vehicles.size(), most); ++i) list += (i ? ", " : "") + in_quotes(vehicles[i]);
  return vehicles.size() > most ? fmt::format("{} and {} more", list, vehicles.size() - most) : list;
}

}  // namespace

std::string choose_vehicle(const std::vector<std::string>& vehicles, const LogSource& source, std::string_view body) {
  if (source.vehicle.empty() && vehicles.size() == 1) return vehicles[0];
  const std::string wanted = lower_case(source.vehicle.empty() ? body : source.vehicle);
  for (const std::string_view borders : {"", ".", "._ "}) {
    std::vector<const std::string*> named;
    for (const std::string& vehicle : vehicles) {
      if (has_part(lower_case(vehicle), wanted, borders)) named.push_back(&vehicle);
    }
    if (named.size() == 1) return *named[0];
    if (named.size() > 1) break;
  }
  const std::string list = listed_vehicles(vehicles);
  throw Error::input(source.file.string(), "",
                     source.vehicle.empty()
                         ? fmt::format("the file holds the vehicles {}; say which with 'vehicle' in the scenario, or "
                                       "with --vehicle",
                                       list)
                         : fmt::format("{} must name one of its vehicles: {}", in_quotes(source.vehicle), list));
}

}  // namespace berth::detail
