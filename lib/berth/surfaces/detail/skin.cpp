#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/surfaces/detail/skin.hpp>

namespace berth::detail {
namespace {

/// As JEOD has it.
constexpr double stefan_boltzmann = 5.6704004e-8;

/// The power that light brings to a surface and that it keeps.
double absorbed_power(const OpticalMaterial& material, double pressure, double projected_area) {
  return (1 - material.albedo) * pressure * speed_of_light * projected_area;
}

/// `emission` is as a Thermal has it.
double radiating_temperature(double emission, double power_per_area) {
  return std::sqrt(std::sqrt(std::max(power_per_area, 0.0) / emission));
}

/// Whether two surfaces have the same materials, and no temperature each.
bool act_as_one(const SurfaceSpec& a, const SurfaceSpec& b) {
  const auto values = [](const SurfaceSpec& surface) {
    const auto [model, specular, wall, accommodation, cd_specular, cd_diffuse] = surface.aero.value_or(AeroMaterial{});
    const OpticalMaterial optical = surface.optical.value_or(OpticalMaterial{});
    return std::tuple(surface.aero.has_value(), model, specular, wall, accommodation, cd_specular, cd_diffuse,
                      surface.optical.has_value(), optical.albedo, optical.diffuse, optical.emissivity);
  };
  return values(a) == values(b) && !(a.optical && a.optical->emissivity);
}

}  // namespace

const std::array<QuarterNode, 24>& quarter_turn_nodes() {
  static const auto nodes = [] {
    std::array<QuarterNode, 24> found{};
    constexpr double count = found.size(), eighth_turn = std::numbers::pi / 4;
    for (std::size_t i = 0; i < found.size(); ++i) {
      double x = std::cos(std::numbers::pi * (static_cast<double>(i) + 0.75) / (count + 0.5)), slope = 1;
      for (int pass = 0; pass < 6; ++pass) {  // Newton's method on Legendre's polynomial.
        double value = 1, lower = 0;
        for (int n = 1; n <= count; ++n) lower = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * lower) / n);
        slope = count * (x * value - lower) / (x * x - 1);
        x -= value / slope;
      }
      const double angle = eighth_turn * (1 + x);
      found[i] = {std::cos(angle), std::sin(angle), eighth_turn * 2 / ((1 - x * x) * slope * slope)};
    }
    return found;
  }();
  return nodes;
}

Skin::Skin(const std::vector<SurfaceSpec>& surfaces, bool is_shaded) {
  std::vector<FacetedShape> shapes;
  std::vector<std::size_t> firsts;
  for (const SurfaceSpec& surface : surfaces) {
    firsts.push_back(shapes.size());
    if (const auto* plate = std::get_if<Plate>(&surface.geometry)) {
      shapes.push_back(faceted(*plate));
    } else {
      for (const BodyShape& shape : std::get<1>(surface.geometry)) shapes.push_back(faceted(shape, is_shaded));
    }
  }
  firsts.push_back(shapes.size());
  remove_buried_faces(shapes);
  for (std::size_t first = 0, end = 0; first < surfaces.size(); first = end) {
    do {
      patch_of_surface_.push_back(patches_.size());
      ++end;
    } while (end < surfaces.size() && act_as_one(surfaces[first], surfaces[end]));
    add_patch(surfaces[first], std::span(shapes).subspan(firsts[first], firsts[end] - firsts[first]), is_shaded);
  }
}

void Skin::add_patch(const SurfaceSpec& spec, std::span<const FacetedShape> shapes, bool is_shaded) {
  Patch& patch = patches_.emplace_back();
  patch.first_face = faces_.size();
  if (spec.aero) {
    const auto& [model, specular, wall, accommodation, cd_specular, cd_diffuse] = *spec.aero;
    patch.aero = {model, specular, wall, accommodation, cd_specular, cd_diffuse};
  }
  meets_air_ = meets_air_ || spec.aero;
  meets_light_ = meets_light_ || spec.optical;
  reads_gas_ = reads_gas_ || (spec.aero && spec.aero->model == AeroMaterial::Model::sentman);
  if (has_own_temperature(spec)) patch.thermal.state = temperature_count_++;

  std::map<std::array<long long, 3>, std::size_t> face_with_normal;
  const auto face_of = [&](const Vector3d& normal) {
    const auto rounded = [&](int axis) { return std::llround(1e12 * normal[axis]); };
    const auto [entry, is_new] = face_with_normal.try_emplace({rounded(0), rounded(1), rounded(2)}, faces_.size());
    if (is_new) faces_.push_back({normal, {}, Load::Zero()});
    return entry->second;
  };
  double area = 0;
  for (const FacetedShape& shape : shapes) {
    const bool is_round = shape.round && !is_shaded;
    if (is_round) patch.rounds.push_back(*shape.round);
    ++hulls_;
    for (const Facet& facet : shape.facets) {
      const AreaMoment whole = area_moment(facet.corners, facet.normal);
      area += facet.weight * whole.area;
      if (is_round && facet.is_curved) continue;
      const std::size_t face = face_of(facet.normal);
      faces_[face].whole.add(facet.weight, whole);
      if (!is_shaded) continue;
      tiles_.push_back({static_cast<std::uint32_t>(corners_.size()), static_cast<std::uint32_t>(facet.corners.size()),
                        static_cast<std::uint32_t>(face), shape.is_convex ? hulls_ : ++hulls_, facet.normal,
                        facet.weight, whole, facet.is_lone});
      corners_.insert(corners_.end(), facet.corners.begin(), facet.corners.end());
    }
  }
  patch.end_face = faces_.size();
  area_ += area;
  for (std::size_t i = patch.first_face; i < patch.end_face; ++i) {
    faces_[i].under_pressure = under_pressure(faces_[i].normal, faces_[i].whole);
    patch.recoil += recoil_of_emission * faces_[i].under_pressure;
  }
  if (spec.optical) add_light(*spec.optical, area, is_shaded);
}

/// Of the last patch. Faces that share a temperature do not act each by itself.
void Skin::add_light(const OpticalMaterial& material, double area, bool is_shaded) {
  Patch& patch = patches_.back();
  const double diffuse = material.albedo * material.diffuse;
  patch.reflection = {diffuse, material.albedo - diffuse};
  patch.emits = material.emissivity.has_value();
  if (material.emissivity) {
    if (area > 0) patch.thermal.absorption = absorbed_power(material, 1, 1) / area;
    patch.thermal.emission = *material.emissivity * stefan_boltzmann;
    if (patch.thermal.state) patch.thermal.warming = 1 / material.heat_capacity_per_area;
  }
  patch.is_lit = is_shaded || !patch.rounds.empty() || (patch.emits && patch.end_face != patch.first_face + 1);
  has_lit_patches_ = has_lit_patches_ || patch.is_lit;
  for (std::size_t i = patch.first_face; i < patch.end_face && !patch.is_lit; ++i)
    lit_plates_.add(faces_[i].normal, faces_[i].whole, patch.reflection, patch.thermal);
}

double Skin::projected_area(const Patch& patch, const Vector3d& toward, Hidden hidden) const {
  Totals totals;
  add_loads(patch, light_law<double>({}, 1), toward, hidden, sharp_shadows, totals);
  return std::max(totals.projected_area, 0.0);
}

double Skin::projected_area(const Vector3d& toward, Hidden hidden) const {
  double area = 0;
  for (const Patch& patch : patches_) area += projected_area(patch, toward, hidden);
  return area;
}

double Skin::temperature(std::size_t surface, double pressure, const Vector3d& toward, Hidden hidden,
                         std::span<const double> temperatures) const {
  const Patch& patch = patches_[patch_of_surface_[surface]];
  if (patch.thermal.state) return temperatures[*patch.thermal.state];
  return radiating_temperature(patch.thermal.emission,
                               patch.thermal.absorption * pressure * projected_area(patch, toward, hidden));
}

Cooling fastest_cooling(const std::vector<SurfaceSpec>& surfaces, double pressure) {
  Cooling fastest;
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    const OpticalMaterial material = surfaces[i].optical.value_or(OpticalMaterial{});
    const double emission = material.emissivity.value_or(0) * stefan_boltzmann;
    if (emission == 0 || material.heat_capacity_per_area == 0) continue;
    const double hottest =
        std::max(material.temperature, radiating_temperature(emission, absorbed_power(material, pressure, 1)));
    const double rate = 4 * emission * hottest * hottest * hottest / material.heat_capacity_per_area;
    if (rate > fastest.rate) fastest = {rate, i};
  }
  return fastest;
}

}  // namespace berth::detail
