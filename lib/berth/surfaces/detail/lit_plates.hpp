// Light on flat faces that nothing shades, two at a time, so that a lone run too fills a vector register.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <berth/surfaces/detail/facets.hpp>
#include <berth/surfaces/detail/surface_laws.hpp>

namespace berth::detail {

/// What a surface does with the light that it absorbs.
template <class Scalar>
struct Thermal {
  std::optional<std::size_t> state;  ///< Where its temperature is. With none, it emits at once all that it absorbs.
  /// In turn: the power that a unit of area keeps, for each unit of pressure on a unit of projected area; that which it
  /// emits, over the fourth power of its temperature; and the rise in temperature from a unit of that power.
  Scalar absorption = 0.0, emission = 0.0, warming = 0.0;

  auto members() { return std::tie(state, absorption, emission, warming); }
};

/// Its vectors mean what those of SkinLoads do.
template <class Scalar>
class LitPlates {
 public:
  using Vector = Vector3<Scalar>;

  void add(const Vector3d& normal, const AreaMoment& whole, const Reflection<double>& reflection,
           const Thermal<double>& thermal) {
    if (count_ % 2 == 0) pairs_.emplace_back();
    Pair& pair = pairs_.back();
    const auto side = static_cast<Eigen::Index>(count_ % 2);
    const Vector3d torque = cross(normal, whole.moment);
    for (int i = 0; i < 3; ++i) {
      pair.normal(side, i) = normal[i];
      pair.torque(side, i) = torque[i];
      pair.moment(side, i) = whole.moment[i];
    }
    pair.area[side] = whole.area;
    pair.diffuse[side] = reflection.diffuse;
    pair.specular[side] = reflection.specular;
    pair.absorption[side] = thermal.absorption * whole.area;
    pair.emission[side] = thermal.emission;
    pair.warming[side] = thermal.warming;
    pair.at_once[side] = thermal.state ? 0 : 1;
    pair.states.at(count_++ % 2) = thermal.state.value_or(no_state);
  }

  /// Also gives the rates of their temperatures.
  [[nodiscard]] Wrench<Scalar> wrench(const Scalar& pressure, const Vector& toward,
                                      std::span<const Scalar> temperatures, std::span<Scalar> rates) const {
    Vectors force = Vectors::Zero(), torque = force, moment = force;
    Two along_stream = Two::Zero();
    for (const Pair& pair : pairs_) {
      const Two k = pair.normal.col(0) * toward.x() + pair.normal.col(1) * toward.y() + pair.normal.col(2) * toward.z();
      const Two facing = positive_part(k), lit = pressure * facing, absorbed = pair.absorption * lit;
      const auto [first, second] = pair.states;
      const Two temperature(first == no_state ? Scalar(0) : temperatures[first],
                            second == no_state ? Scalar(0) : temperatures[second]);
      const Two emitted = pair.emission * temperature.square().square() + pair.at_once * absorbed;
      const Two rate = (absorbed - emitted) * pair.warming;
      if (first != no_state) rates[first] = rate[0];
      if (second != no_state) rates[second] = rate[1];
      const auto [reflected, stream] = light_traction<Two>(pair.diffuse, pair.specular, facing, lit);
      const Two normal = reflected + recoil_of_emission * emitted, pushed = normal * pair.area;
      along_stream += stream * pair.area;
      BERTH_DETAIL_UNROLL
      for (int i = 0; i < 3; ++i) {
        force.col(i) -= pushed * pair.normal.col(i);
        torque.col(i) += normal * pair.torque.col(i);
        moment.col(i) += stream * pair.moment.col(i);
      }
    }
    const auto total = [](const Vectors& both) {
      return Vector(both(0, 0) + both(1, 0), both(0, 1) + both(1, 1), both(0, 2) + both(1, 2));
    };
    return {add_scaled(total(force), -(along_stream[0] + along_stream[1]), toward),
            sum(total(torque), cross(toward, total(moment)))};
  }

  auto members() { return std::tie(pairs_); }

 private:
  using Two = Eigen::Array<Scalar, 2, 1>;
  using Vectors = Eigen::Array<Scalar, 2, 3>;
  static constexpr std::size_t no_state = static_cast<std::size_t>(-1);

  struct Pair {
    Vectors normal = Vectors::Zero(), moment = Vectors::Zero();
    Vectors torque = Vectors::Zero();  ///< Under a unit of pressure.
    Two area = Two::Zero(), diffuse = Two::Zero(), specular = Two::Zero();
    Two absorption = Two::Zero(), emission = Two::Zero(), warming = Two::Zero(), at_once = Two::Zero();
    std::array<std::size_t, 2> states{no_state, no_state};

    auto members() {
      return std::tie(normal, moment, torque, area, diffuse, specular, absorption, emission, warming, at_once, states);
    }
  };

  [[nodiscard]] static Two positive_part(const Two& values) {
    if constexpr (is_one_lane<Scalar>) {
      return values.max(0.0);
    } else {
      return {larger_of(values[0], 0.0), larger_of(values[1], 0.0)};
    }
  }

  std::vector<Pair> pairs_;
  std::size_t count_ = 0;
};

}  // namespace berth::detail
