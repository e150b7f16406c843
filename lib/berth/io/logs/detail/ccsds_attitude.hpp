// The rows of an attitude ephemeris message (AEM), versions 1 and 2.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <berth/core/euler.hpp>
#include <berth/core/frame_state.hpp>
#include <berth/io/logs/detail/ccsds_text.hpp>

namespace berth::detail {

class AemRows {
 public:
  /// From a segment's metadata. Refuses by name what it cannot read.
  AemRows(const CcsdsKeywords& metadata, bool version_1);

  /// REF_FRAME_A or REF_FRAME_B: the one that is not the spacecraft's.
  [[nodiscard]] std::string_view outer_frame_key() const { return body_is_a_ ? "REF_FRAME_B" : "REF_FRAME_A"; }
  /// How many numbers follow the date.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool has_rate() const { return rates_ == Rates::derivative || rates_ == Rates::angular_velocity; }
  /// Version 1's RATE is taken by some programs as the angular velocity and by others as the rates of Euler angles.
  [[nodiscard]] bool has_doubtful_rate() const { return rates_ == Rates::doubtful; }

  /// The body's attitude and rate in the outer frame.
  [[nodiscard]] Result<FrameStated> state(std::span<const double> numbers) const;

 private:
  enum class Rates { none, derivative, angular_velocity, doubtful };

  [[nodiscard]] Eigen::Quaterniond quaternion(std::span<const double> numbers) const;
  [[nodiscard]] Vector3d rate(std::span<const double> numbers, const Rotationd& turned) const;

  bool body_is_a_ = false;
  bool from_body_ = false;  ///< Whether the rotation starts at the body's frame, and so is the attitude's inverse.
  bool euler_ = false;
  bool scalar_first_ = false;
  bool rate_in_a_ = false;
  EulerSequence sequence_ = EulerSequence::zyx;
  Rates rates_ = Rates::none;
};

}  // namespace berth::detail
