// Steps that an integrator lets the vector lanes of a sweep take in its place.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <berth/sim/detail/integration/adams_history.hpp>

namespace berth::detail {

/// A system's equations as plain lists, in the order of each_member(). Those of one shape can share a vector.
struct PackedModel {
  std::vector<std::uint64_t> shape;
  std::vector<double> numbers;
  std::vector<const void*> objects;  ///< What each OfEachRun points to.
  std::size_t root = 0;              ///< Tells it from the other systems of its run.
  /// These two are for whoever takes the steps. Packing clears the first.
  std::uint64_t serial = 0;
  std::size_t group = 0;

  template <class... Values>
  void pack(const Values&... values) {
    shape.clear();
    numbers.clear();
    objects.clear();
    serial = 0;
    // Enough for a rigid body.
    shape.reserve(32);
    numbers.reserve(64);
    objects.reserve(2);
    const auto put = [this]<class Value>(const Value& value) {
      if constexpr (IsNumber<Value>) {
        numbers.push_back(value);
      } else if constexpr (IsSetting<Value>) {
        shape.push_back(static_cast<std::uint64_t>(value));
      } else {
        objects.push_back(value.in_lane[0]);
      }
    };
    (each_member<false>(values, put), ...);
  }
};

/// Lanes that keep Adams's history from one step to the next, since moving it would cost as much as the step.
class HistoryKeeper {
 public:
  virtual void read_history(std::size_t lane, AdamsHistory<double>& history) const = 0;

 protected:
  ~HistoryKeeper() = default;
};

/// One run's history, wherever it now is.
struct KeptHistory {
  const HistoryKeeper* keeper = nullptr;  ///< Null unless one has it.
  std::size_t lane = 0;
  bool is_behind = false;  ///< Only the keeper has the last step.
  /// Eigen aligns nothing in a file for a vector unit. Placed so, it lies alike in those files and the rest.
  alignas(16) AdamsHistory<double> here;

  /// Brings `here` up to date.
  AdamsHistory<double>& fetch();
};

/// Where and until when nobody needs to look at the steps of a body in orbit.
template <class Scalar>
struct QuietSpan {
  Scalar until = 0.0;
  Scalar floor = 0.0, ceiling = 0.0;  ///< Distances from the centre.

  auto members() { return std::tie(until, floor, ceiling); }

  [[nodiscard]] Mask<Scalar> holds(const LegOf<Scalar>& step, const StateOf<Scalar>& from,
                                   const StateOf<Scalar>& to) const {
    const Vector3<Scalar> velocity = three_at(from.v.data());
    const Scalar first = length_of(three_at(from.q.data())), last = length_of(three_at(to.q.data()));
    // More than the path can stray from those two, as the searches for breaks and for the surface reckon it.
    const Scalar stray = step.h * (0.5 * length_of(difference(three_at(to.v.data()), velocity)) +
                                   0.25 * step.h * dot(velocity, velocity) / smaller_of(first, last));
    return step.origin + step.h < until && smaller_of(first, last) - stray > floor &&
           larger_of(first, last) + stray < ceiling;
  }
};

class Integrator;

/// The lanes give it the very bits that the integrator would, or else decline it and leave `from` as it is.
struct Offer {
  enum class Formula : std::uint8_t { midpoint, rk4, dop853, adams };
  enum class Answer : std::uint8_t { none, taken, declined, moved };

  Formula formula = Formula::rk4;
  Answer answer = Answer::none;
  PackedModel* model = nullptr;
  const Configuration* configuration = nullptr;
  StateOf<double>* from = nullptr;
  StateOf<double>* to = nullptr;  ///< At a fixed step it may be `from`.
  Leg leg;                        ///< The adaptive formulas have one step.
  double target = 0;              ///< Where the run will turn to something else.

  // At a fixed step. The lanes may stop short, after at least one.
  const double* peak_velocities = nullptr;  ///< As is_sudden() takes them.
  PathStart path;                           ///< Moved on with the steps.
  Taken taken;

  // By DOP853.
  double tolerance = 0, error = 0;
  std::span<double> polynomial;  ///< Where to put that of the dense output. Empty if it is not wanted.

  // By Adams's formula.
  KeptHistory* history = nullptr;
  AdamsPlan<double> plan;
  AdamsErrors<double> errors;
  QuietSpan<double> quiet;
  Integrator* integrator = nullptr;

  /// After a try that passed and was quiet, and whose end has been put in `from`: makes this the offer of the next.
  /// False if that is for another formula. If no try follows, the answer is `moved`.
  [[nodiscard]] bool go_on();
};

}  // namespace berth::detail
