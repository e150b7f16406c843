#include <algorithm>
#include <cmath>
#include <limits>

#include <berth/validation/detail/interpolation.hpp>

namespace berth::detail {
namespace {

using Samples = std::vector<Trajectory::Sample>;
using Vector4 = Eigen::Vector4d;

/// A polynomial in Newton's form, which takes one more condition at a time.
class NewtonPolynomial {
 public:
  /// Degree 7 puts a low orbit that is sampled each minute within a micrometre.
  static constexpr std::size_t most_terms = 8;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double last_coefficient() const { return coefficients_[size_ - 1].norm(); }

  void add_value(double time, const Vector4& value) { extend(time, value, nullptr); }
  /// At the time of the value that was added last.
  void add_slope(const Vector4& slope) { extend(times_[size_ - 1], differences_[0], &slope); }

  [[nodiscard]] Vector4 operator()(double time) const {
    Vector4 sum = Vector4::Zero();
    for (std::size_t i = size_; i-- > 0;) sum = coefficients_[i] + (time - times_[i]) * sum;
    return sum;
  }

  /// The size of what the last `count` conditions added.
  [[nodiscard]] double last_terms(double time, std::size_t count) const {
    double sum = 0, product = 1;
    for (std::size_t i = 0; i < size_; product *= time - times_[i++]) {
      if (i + count >= size_) sum += std::abs(product) * coefficients_[i].norm();
    }
    return sum;
  }

 private:
  void extend(double time, const Vector4& value, const Vector4* slope) {
    Vector4 difference = value;
    for (std::size_t order = 0; order < size_; ++order) {
      const Vector4 next = order == 0 && slope != nullptr
                               ? *slope
                               : Vector4((difference - differences_[order]) / (time - times_[size_ - 1 - order]));
      differences_[order] = difference;
      difference = next;
    }
    times_[size_] = time;
    coefficients_[size_] = differences_[size_] = difference;
    ++size_;
  }

  std::size_t size_ = 0;
  std::array<double, most_terms> times_{};
  std::array<Vector4, most_terms> coefficients_, differences_;
};

Vector4 padded(const Vector3d& vector) { return {vector.x(), vector.y(), vector.z(), 0}; }

Vector4 components_of(const FrameStated& state, StatePart part) {
  if (part == StatePart::attitude) return state.attitude.quaternion().coeffs();
  return padded(part == StatePart::position   ? state.position
                : part == StatePart::velocity ? state.velocity
                                              : state.rate);
}

/// Whether the motion may be taken as smooth from the sample before this one to it.
bool joined_to_previous(const Samples& samples, std::size_t index) {
  return index > 0 && index < samples.size() && !samples[index].after_break &&
         !same_logged_time(samples[index - 1].time, samples[index].time);
}

/// Fits one part of the state around the interval that ends at a sample, with its rate of change where that is held.
class LocalFit {
 public:
  LocalFit(const Trajectory& trajectory, StatePart part)
      : samples_(trajectory.samples),
        part_(part),
        with_slopes_((part == StatePart::position && trajectory.holds[StatePart::velocity]) ||
                     (part == StatePart::attitude && trajectory.holds[StatePart::rate])) {}

  [[nodiscard]] std::size_t terms_per_sample() const { return with_slopes_ ? 2 : 1; }

  /// The samples used grow towards the smoother side, which keeps them from reaching over a jump nearby.
  [[nodiscard]] NewtonPolynomial around(std::size_t end) const {
    const Edge first{end - 1, components_of(samples_[end - 1].state, part_)};
    Edge left = first, right = neighbour(first, end);
    NewtonPolynomial fit = with(with({}, left), right);
    while (fit.size() < NewtonPolynomial::most_terms) {
      const bool may_go_left = joined_to_previous(samples_, left.index);
      const bool may_go_right = joined_to_previous(samples_, right.index + 1);
      if (!may_go_left && !may_go_right) break;
      const Edge before = may_go_left ? neighbour(left, left.index - 1) : left;
      const Edge after = may_go_right ? neighbour(right, right.index + 1) : right;
      const bool go_left = !may_go_right || (may_go_left && roughness(fit, before, end) < roughness(fit, after, end));
      (go_left ? left : right) = go_left ? before : after;
      fit = with(fit, go_left ? left : right);
    }
    return fit;
  }

 private:
  struct Edge {
    std::size_t index;
    Vector4 value;
  };

  /// A quaternion and its negative are one attitude, so each takes the sign that is nearer its neighbour's.
  [[nodiscard]] Edge neighbour(const Edge& edge, std::size_t index) const {
    const Vector4 value = components_of(samples_[index].state, part_);
    return {index, part_ == StatePart::attitude && value.dot(edge.value) < 0 ? Vector4(-value) : value};
  }

  [[nodiscard]] NewtonPolynomial with(NewtonPolynomial fit, const Edge& edge) const {
    const FrameStated& state = samples_[edge.index].state;
    fit.add_value(samples_[edge.index].time, edge.value);
    if (with_slopes_ && part_ == StatePart::position) fit.add_slope(padded(state.velocity));
    if (with_slopes_ && part_ == StatePart::attitude) {
      fit.add_slope((Eigen::Quaterniond(edge.value) * Eigen::Quaterniond(padded(state.rate / 2))).coeffs());
    }
    return fit;
  }

  /// Weighted by distance, so that on smooth motion the samples stay centred on the interval.
  [[nodiscard]] double roughness(const NewtonPolynomial& fit, const Edge& edge, std::size_t end) const {
    const double middle = (samples_[end - 1].time + samples_[end].time) / 2;
    return with(fit, edge).last_coefficient() * std::abs(samples_[edge.index].time - middle);
  }

  const Samples& samples_;
  StatePart part_;
  bool with_slopes_;
};

void set_part(FrameStated& state, StatePart part, const Vector4& value) {
  if (part == StatePart::position) state.position = value.head<3>();
  if (part == StatePart::velocity) state.velocity = value.head<3>();
  if (part == StatePart::rate) state.rate = value.head<3>();
  if (part == StatePart::attitude) {
    state.attitude = *Rotationd::from_scaled_quaternion(value.w(), value.x(), value.y(), value.z());
  }
}

/// The index of the first sample that is later than a time by more than rounding.
std::size_t first_after(const Samples& samples, double time) {
  const auto reached = [&](const Trajectory::Sample& sample) {
    return sample.time < time || same_logged_time(sample.time, time);
  };
  return static_cast<std::size_t>(std::partition_point(samples.begin(), samples.end(), reached) - samples.begin());
}

}  // namespace

bool same_logged_time(double a, double b) {
  // Trick keeps 16 digits, and berth writes a CCSDS epoch to the picosecond.
  return std::abs(a - b) <= 1e-12 + 2e-15 * std::abs(a);
}

std::optional<InterpolatedState> interpolate(const Trajectory& trajectory, double time) {
  const Samples& samples = trajectory.samples;
  const std::size_t end = first_after(samples, time);
  if (end > 0 && same_logged_time(samples[end - 1].time, time)) {
    return InterpolatedState{samples[end - 1].state, {}, time, time};
  }
  if (!joined_to_previous(samples, end)) return std::nullopt;

  InterpolatedState result{{}, {}, samples[end - 1].time, samples[end].time};
  // A jump inside the interval shows best at its middle. A time that has only drifted off a sample needs no such care.
  constexpr double drift = 1e-6;
  const bool drifted = std::min(time - result.from, result.to - time) < drift * (result.to - result.from);
  const double probe = drifted ? time : (result.from + result.to) / 2;
  for (const StatePart part : state_parts) {
    if (!trajectory.holds[part]) continue;
    const LocalFit fitter(trajectory, part);
    const NewtonPolynomial fit = fitter.around(end);
    set_part(result.state, part, fit(time));
    const double angle_per_component = part == StatePart::attitude ? 2 : 1;
    result.uncertainty[part] = angle_per_component * fit.last_terms(probe, fitter.terms_per_sample());
  }
  if (drifted) {
    // Only an event between the time and the sample that it is next to can matter.
    (time - result.from < result.to - time ? result.to : result.from) = time;
  }
  return result;
}

std::optional<FrameStated> state_before_events(const Trajectory& trajectory, double time) {
  const std::size_t end = first_after(trajectory.samples, time);
  if (end < 2 || !same_logged_time(trajectory.samples[end - 2].time, time)) return std::nullopt;
  return trajectory.samples[end - 2].state;
}

double sample_spacing(const Trajectory& trajectory) {
  std::vector<double> spacings;
  for (std::size_t i = 1; i < trajectory.samples.size(); ++i) {
    if (joined_to_previous(trajectory.samples, i)) {
      spacings.push_back(trajectory.samples[i].time - trajectory.samples[i - 1].time);
    }
  }
  if (spacings.empty()) return std::numeric_limits<double>::infinity();
  const auto middle = spacings.begin() + static_cast<std::ptrdiff_t>(spacings.size() / 2);
  std::nth_element(spacings.begin(), middle, spacings.end());
  return *middle;
}

}  // namespace berth::detail
