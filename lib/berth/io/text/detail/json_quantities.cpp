// The part of JsonNode that reads physical values.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/core/euler.hpp>
#include <berth/io/text/detail/json_node.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/io/text/detail/quantity_log.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

double factor_of(const JsonNode& node, std::string_view unit, const Dimension& of) {
  try {
    return si_factor(unit, of);
  } catch (const UnitError& error) {
    node.refuse(fmt::format("has a bad unit: {}", error.what()));
  }
}

/// What stands under {"value": ..., "unit": ...}, or the node itself if it has no such wrapping.
struct Unwrapped {
  JsonNode value;
  std::optional<double> factor;  ///< Once there is one, only bare numbers may follow.

  [[nodiscard]] Unwrapped unwrapped(const Dimension& of) const {
    if (factor || !value.is_object()) return *this;
    value.allow({"value", "unit"});
    const JsonNode unit = value.at("unit");
    return {value.at("value"), factor_of(unit, unit.text(), of)};
  }
};

double number_with_unit(const JsonNode& node, const Dimension& of) {
  const std::string text = node.text();
  const std::string_view whole = trimmed(text);
  std::size_t end = std::min(whole.find_first_not_of("+-.0123456789eE"), whole.size());
  const std::optional<double> number = parse_number(whole.substr(0, end));
  const std::string_view unit = trimmed(whole.substr(end));
  if (!number || unit.starts_with(',')) {
    node.refuse(fmt::format("must be a number, or a number and a unit such as \"1.5 {}\"", of.si_unit));
  }
  if (unit.empty()) node.refuse("has no unit; add one, or leave the quotes off a number in SI");
  return *number * factor_of(node, unit, of);
}

double read_quantity(const Unwrapped& wrapped, const Dimension& of) {
  const Unwrapped inner = wrapped.unwrapped(of);
  const JsonNode& node = inner.value;
  if (!node.json().is_number() && (inner.factor || !node.is_text())) {
    node.refuse(inner.factor ? "must be a bare number, since its unit is given beside it"
                             : fmt::format("must be a number (in {}), or a number with a unit", of.si_unit));
  }
  const double value =
      node.is_text() ? number_with_unit(node, of) : node.json().get<double>() * inner.factor.value_or(1);
  if (!std::isfinite(value)) node.refuse("must be finite");
  if (node.log() != nullptr) node.log()->numbers[node.pointer()] = {value, of};
  return value;
}

std::vector<double> read_quantities(const Unwrapped& wrapped, const Dimension& of, std::optional<std::size_t> count) {
  const Unwrapped inner = wrapped.unwrapped(of);
  if (count && !(inner.value.is_array() && inner.value.json().size() == *count)) {
    inner.value.refuse(fmt::format("must be an array of {} numbers", *count));
  }
  std::vector<double> values;
  values.reserve(inner.value.json().size());
  for (const JsonNode& item : inner.value.items()) values.push_back(read_quantity({item, inner.factor}, of));
  return values;
}

Rotationd accepted(const JsonNode& node, const Result<Rotationd>& rotation) {
  if (!rotation) node.refuse(fmt::format("is refused: {}", describe(rotation.status())));
  return *rotation;
}

}  // namespace

double JsonNode::quantity(const Dimension& of) const { return read_quantity({*this}, of); }

double JsonNode::positive(const Dimension& of) const {
  const double value = quantity(of);
  if (value <= 0) refuse("must be greater than zero");
  return value;
}

double JsonNode::not_negative(const Dimension& of) const {
  const double value = quantity(of);
  if (value < 0) refuse("must not be negative");
  return value;
}

std::vector<double> JsonNode::quantities(const Dimension& of, std::optional<std::size_t> count) const {
  return read_quantities({*this}, of, count);
}

Vector3d JsonNode::vector(const Dimension& of) const { return Vector3d(quantities(of, 3).data()); }

Vector3d JsonNode::by_axis(const Dimension& of) const {
  return Unwrapped{*this}.unwrapped(of).value.is_array() ? vector(of) : Vector3d::Constant(quantity(of));
}

Vector3d JsonNode::direction() const {
  const Vector3d given = vector();
  if (given.isZero(0)) refuse("must not be zero, since it gives a direction");
  return (given / given.cwiseAbs().maxCoeff()).normalized();
}

Matrix3d JsonNode::matrix(const Dimension& of) const {
  const Unwrapped inner = Unwrapped{*this}.unwrapped(of);
  if (!inner.value.is_array() || inner.value.json().size() != 3) refuse("must be three rows of three numbers");
  Matrix3d rows;
  Eigen::Index i = 0;
  for (const JsonNode& row : inner.value.items())
    rows.row(i++) = Vector3d(read_quantities({row, inner.factor}, of, 3).data());
  return rows;
}

Matrix3d JsonNode::inertia() const {
  const JsonNode inner = Unwrapped{*this}.unwrapped(dimension::inertia).value;
  if (!inner.is_array() || inner.json().size() != 3) refuse("must be three moments, or three rows of three numbers");
  if (!inner.json()[0].is_array()) return vector(dimension::inertia).asDiagonal();
  const Matrix3d tensor = matrix(dimension::inertia);
  // A tensor that another program has turned and printed differs from its transpose in its last digits.
  constexpr double printed_rounding = 1e-9;
  Eigen::Index i = 0, j = 0;
  if ((tensor - tensor.transpose()).cwiseAbs().maxCoeff(&i, &j) > printed_rounding * tensor.cwiseAbs().maxCoeff()) {
    refuse(fmt::format("must be symmetric, but [{0}][{1}] is {2} and [{1}][{0}] is {3}", i, j, tensor(i, j),
                       tensor(j, i)));
  }
  return tensor / 2 + tensor.transpose() / 2;
}

Rotationd JsonNode::rotation() const {
  if (log_ != nullptr) log_->rotations.insert(pointer_);
  allow({"quaternion", "matrix", "euler", "angles", "axis", "angle", "rotation_vector"});
  const std::string_view form = one_of({"quaternion", "matrix", "euler", "axis", "rotation_vector"});
  if (form != "euler") forbid({"angles"}, "without 'euler'");
  if (form != "axis") forbid({"angle"}, "without 'axis'");
  const JsonNode node = at(form);
  if (form == "quaternion") {
    const std::vector<double> q = node.quantities(dimension::none, 4);
    return accepted(node, Rotationd::from_quaternion(q[0], q[1], q[2], q[3]));
  }
  if (form == "matrix") return accepted(node, Rotationd::from_matrix(node.matrix()));
  if (form == "axis")
    return accepted(node, Rotationd::from_axis_angle(node.vector(), at("angle").quantity(dimension::angle)));

  const std::optional<EulerSequence> sequence = form == "euler" ? euler_sequence(node.text()) : std::nullopt;
  if (form == "euler" && !sequence) {
    node.refuse("must be three of x, y and z in lower case, with no axis twice in a row, such as \"zyx\"");
  }
  const Rotationd turn = sequence ? from_euler(*sequence, at("angles").vector(dimension::angle))
                                  : Rotationd::exp(node.vector(dimension::angle));
  if (!turn.is_finite()) refuse("is too large an angle");
  return turn;
}

double JsonNode::quantity_or(std::string_view key, const Dimension& of, double fallback) const {
  return has(key) ? at(key).quantity(of) : fallback;
}

Vector3d JsonNode::vector_or_zero(std::string_view key, const Dimension& of) const {
  return has(key) ? at(key).vector(of) : Vector3d::Zero();
}

Posed JsonNode::pose() const {
  return {vector_or_zero("position", dimension::length),
          has("orientation") ? at("orientation").rotation() : Rotationd()};
}

}  // namespace berth::detail
