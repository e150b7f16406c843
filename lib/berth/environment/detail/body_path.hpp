// Where the Sun, the Moon or a planet is, seen from another.
#pragma once

#include <optional>
#include <string>

#include <berth/core/frame_state.hpp>
#include <berth/environment/detail/chebyshev.hpp>
#include <berth/environment/detail/interpolant.hpp>
#include <berth/environment/environment_spec.hpp>

namespace berth::detail {

/// The geometric position of one body from another, by NAIF's numbers, at `seconds` of TDB from J2000. Nothing if the
/// ephemeris does not link the two then.
[[nodiscard]] std::optional<Vector3d> ephemeris_position(const Ephemeris& ephemeris, int target, int observer,
                                                         double seconds);

/// Times are seconds from the epoch.
class BodyPath {
 public:
  /// The spec must have an epoch. Throws an input error unless positions are known for the duration.
  BodyPath(const EnvironmentSpec& spec, CelestialBody body, CelestialBody center, double duration);
  /// From the spec's central body.
  BodyPath(const EnvironmentSpec& spec, CelestialBody body, double duration)
      : BodyPath(spec, body, spec.central_body.value(), duration) {}

  [[nodiscard]] CelestialBody body() const { return body_; }
  /// The last time that has a position.
  [[nodiscard]] double limit() const { return limit_; }

  [[nodiscard]] Vector3d position(double t) const {
    const auto xyz = path_.at(t, [this](double node) { return exact(node); });
    return {xyz[0], xyz[1], xyz[2]};
  }

  /// position() and its derivative.
  [[nodiscard]] FrameStated state(double t) const;

  /// Straight from the ephemeris, or from ERFA.
  [[nodiscard]] std::array<double, 3> exact(double t) const;
  /// Straight from the ephemeris, or else state().
  [[nodiscard]] FrameStated exact_state(double t) const;

 private:
  [[nodiscard]] std::optional<Vector3d> from_ephemeris(double seconds, SegmentReading reading) const;
  void refuse_unread_segments(double start, double stop) const;
  [[nodiscard]] double ephemeris_limit(double duration) const;
  [[nodiscard]] double series_limit(double duration) const;

  EphemerisClock clock_;
  CelestialBody body_, center_;
  std::shared_ptr<const Ephemeris> ephemeris_;
  double limit_;
  Interpolant<3> path_;
};

}  // namespace berth::detail
