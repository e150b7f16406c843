#include <berth/validation/trajectory.hpp>

namespace berth {

std::string_view name_of(StatePart part) {
  return ByPart<std::string_view>{{"position", "velocity", "attitude", "rate"}}[part];
}

std::string_view unit_of(StatePart part) { return ByPart<std::string_view>{{"m", "m/s", "rad", "rad/s"}}[part]; }

std::string_view name_of(Frame frame) {
  return frame == Frame::body ? "body" : frame == Frame::composite ? "composite" : "structure";
}

}  // namespace berth
