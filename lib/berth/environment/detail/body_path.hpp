// Where the Sun, the Moon or a planet is, seen from the central body.
#pragma once

#include <optional>
#include <string>

#include <berth/environment/detail/polynomial.hpp>
#include <berth/environment/environment_spec.hpp>

namespace berth::detail {

/// The geometric position of one body from another, by NAIF's numbers, at `seconds` of TDB from J2000. Nothing if the
/// ephemeris does not link the two then.
[[nodiscard]] std::optional<Vector3d> ephemeris_position(const Ephemeris& ephemeris, int target, int observer,
                                                         double seconds);

/// Times are seconds from the epoch.
class BodyPath {
 public:
  /// The spec must have an epoch and a central body. Throws an input error unless positions are known for the duration.
  BodyPath(const EnvironmentSpec& spec, CelestialBody body, double duration);

  [[nodiscard]] Vector3d position(double t) const {
    const auto xyz = path_.at(t, [this](double node) { return exact(node); });
    return {xyz[0], xyz[1], xyz[2]};
  }

  /// Straight from the ephemeris, or from ERFA.
  [[nodiscard]] std::array<double, 3> exact(double t) const;

 private:
  [[nodiscard]] double tdb_seconds(double t) const;
  [[nodiscard]] std::optional<Vector3d> from_ephemeris(double seconds) const;
  [[nodiscard]] double ephemeris_limit(double duration) const;
  [[nodiscard]] double series_limit(double duration) const;

  Epoch epoch_;
  CelestialBody body_, center_;
  std::shared_ptr<const Ephemeris> ephemeris_;
  Interpolant<3> path_;
};

}  // namespace berth::detail
