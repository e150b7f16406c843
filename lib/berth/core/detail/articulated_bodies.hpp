// The articulated-body algorithm, on a floating or a held base, with any joints driven.
//
// Every vector is in inertial axes, and each link's quantities are about that link's own origin. So an inertia passes
// to the parent by a shift alone, and a small link far from the base loses no digits. Positions and velocities count
// from the base's origin: neither the orbit's size nor its speed enters.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include <berth/core/detail/symmetric.hpp>
#include <berth/core/frame_state.hpp>
#include <berth/core/joint.hpp>
#include <berth/core/mass_properties.hpp>

namespace berth::detail {

/// Any rotation that takes z to a unit axis. The shortest is ill defined near -z, so that half starts from a half turn.
template <class Scalar>
[[nodiscard]] Rotation<Scalar> z_onto(const Vector3<Scalar>& axis) {
  const Real<Scalar> sign = axis.z() < Real<Scalar>(0) ? -1 : 1;
  const Rotation<Scalar> shortest = *Rotation<Scalar>::from_scaled_quaternion(
      Real<Scalar>(1) + sign * axis.z(), -sign * axis.y(), sign * axis.x(), Scalar(0));
  return sign < 0 ? shortest * Rotation<Scalar>::from_unit_quaternion(Scalar(0), Vector3<Scalar>::UnitX()) : shortest;
}

/// A rigid link and the joint to its parent: a hinge or slide on the link's z axis, a ball at its origin, or a weld.
template <class Scalar>
struct LinkOf {
  using Vector = Vector3<Scalar>;
  using Matrix = Matrix3<Scalar>;

  std::size_t parent = 0;
  JointType type = JointType::fixed;
  bool reversed = false;  ///< A ball whose turn is the parent's in the link, with its rate in the parent's axes.
  Vector mount = Vector::Zero();  ///< The link's frame in its parent's, at zero displacement.
  Matrix mount_axes = Matrix::Identity();
  MassProperties<Scalar> mass;

  // The joint. A hinge or slide uses `position` and the x of each vector. For the base, `turn` is its attitude.
  Scalar position = Scalar(0);
  Rotation<Scalar> turn;
  Vector rate = Vector::Zero();
  Vector effort = Vector::Zero();
  Vector acceleration = Vector::Zero();
  bool driven = false;  ///< The acceleration is given, and the effort is found.

  // Set by place().
  Matrix axes = Matrix::Identity();
  Vector origin = Vector::Zero();
  Vector velocity = Vector::Zero();
  Vector spin = Vector::Zero();
  Vector arm = Vector::Zero();      ///< From the origin to the centre of mass.
  Matrix inertia = Matrix::Zero();  ///< About the centre of mass.

  Acceleration<Scalar> response;  ///< Of the origin, in inertial axes. Set by solve().

  [[nodiscard]] Vector velocity_at(const Vector& point) const {
    return sum(velocity, cross(spin, difference(point, origin)));
  }
  /// After solve(), of the point that is `offset` from the origin.
  [[nodiscard]] Vector acceleration_at(const Vector& offset) const {
    return sum(sum(response.linear, cross(response.angular, offset)), cross(spin, cross(spin, offset)));
  }
};

/// The load at a link's origin that accelerates it and all beyond it:
/// torque = angular * alpha + coupling * a + bias.torque, and force = coupling' * alpha + linear * a + bias.force.
template <class Scalar>
struct LinkWork {
  using Vector = Vector3<Scalar>;
  using Matrix = Matrix3<Scalar>;

  Matrix angular = Matrix::Zero(), coupling = Matrix::Zero(), linear = Matrix::Zero();
  Wrench<Scalar> bias;
  Vector offset = Vector::Zero();  ///< From the parent's origin.
  Acceleration<Scalar> swing;      ///< What the velocities alone add to the parent's acceleration.
  Matrix basis = Matrix::Zero();   ///< Takes a ball's rate to inertial axes.
  /// Of all that was summed, to tell a pivot from rounding.
  Scalar angular_size = Scalar(0), linear_size = Scalar(0);

  Wrench<Scalar> column;  ///< The load that a unit acceleration of a hinge or slide takes.
  Scalar pivot = Scalar(0);
  Matrix yield = Matrix::Zero();  ///< How a ball's link turns against each unit of linear acceleration.
  /// The effort left to accelerate a hinge or slide, or what it does to a ball's link.
  Vector unbalanced = Vector::Zero();

  [[nodiscard]] Wrench<Scalar> inertial_load(const Acceleration<Scalar>& a) const {
    return {sum(transposed_times(coupling, a.angular), times(linear, a.linear)),
            sum(times(angular, a.angular), times(coupling, a.linear))};
  }
  [[nodiscard]] Wrench<Scalar> load(const Acceleration<Scalar>& a) const {
    const Wrench<Scalar> part = inertial_load(a);
    return {sum(bias.force, part.force), sum(bias.torque, part.torque)};
  }
};

template <class Scalar>
struct WorkedLink {
  LinkOf<Scalar> link;
  LinkWork<Scalar> work;
};

/// Where a tree of rigid links has nothing to add to a pass.
struct RigidLinks {
  template <class Scalar>
  static void find_cosine_and_sine(const Scalar& angle, Scalar& cosine, Scalar& sine) {
    using std::cos, std::sin;
    cosine = cos(angle);
    sine = sin(angle);
  }
  /// True if it has set a link's frame, motion, offset and swing itself.
  static bool place(std::size_t /*link*/) { return false; }
  /// When all beyond a link has been summed into it. False if some motion finds no inertia.
  static bool reduce(std::size_t /*link*/) { return true; }
  /// When a link has its response, and nothing beyond it has.
  static void respond(std::size_t /*link*/) {}
};

/// Use: set the joints, place(), begin_forces() or begin_impulses(), push() at will, solve(). None of them allocates.
/// `Array` holds WorkedLink. The base comes first, and each link after its parent.
template <class Scalar, class Array>
class ArticulatedBodies {
 public:
  using Link = LinkOf<Scalar>;
  using Work = LinkWork<Scalar>;
  using Vector = Vector3<Scalar>;
  using Matrix = Matrix3<Scalar>;

  ArticulatedBodies() = default;
  template <class Memory>
  explicit ArticulatedBodies(Memory memory) : array_(memory) {}

  /// A free base then has no angular acceleration.
  void stop_base_turning() { base_turns_ = false; }

  [[nodiscard]] Array& array() { return array_; }
  [[nodiscard]] std::size_t size() const { return array_.size(); }
  Link& operator[](std::size_t i) { return array_[i].link; }
  const Link& operator[](std::size_t i) const { return array_[i].link; }
  [[nodiscard]] Work& work(std::size_t i) { return array_[i].work; }
  [[nodiscard]] const Work& work(std::size_t i) const { return array_[i].work; }
  [[nodiscard]] bool is_from_rest() const { return from_rest_; }

  /// Sets the frame and the motion of the base alone.
  void place_base() {
    Link& base = array_[0].link;
    base.origin = base.velocity = Vector::Zero();
    base.axes = base.turn.matrix();
    base.spin = times(base.axes, base.rate);
  }

  template <class More = RigidLinks>
  void place(More more = {}) {
    place_base();
    for (std::size_t i = 0; i < size(); ++i) {
      Link& link = array_[i].link;
      if (i > 0 && !more.place(i)) place_link<More>(link, work(i));
      link.arm = times(link.axes, link.mass.center);
      const Matrix half = matrix_product(link.axes, link.mass.inertia);
      link.inertia.setZero();
      add_symmetric(link.inertia, [&](int r, int c) { return dot(row_of(half, r), row_of(link.axes, c)); });
    }
  }

  /// Starts a problem whose unknowns are accelerations.
  void begin_forces() {
    from_rest_ = false;
    for (std::size_t i = 0; i < size(); ++i) {
      auto& [link, own] = array_[i];
      set_rigid_inertia(link, own);
      own.bias.force = scaled(link.mass.mass, cross(link.spin, cross(link.spin, link.arm)));
      own.bias.torque = cross(link.spin, times(own.angular, link.spin));
    }
  }

  /// Starts the problem from rest, whose loads are impulses and whose "accelerations" are the velocities they leave.
  void begin_impulses() {
    from_rest_ = true;
    for (std::size_t i = 0; i < size(); ++i) {
      set_rigid_inertia(array_[i].link, work(i));
      work(i).bias = {};
    }
  }

  void push(std::size_t link, const Vector& force, const Vector& point, const Vector& torque) {
    push_at_origin(link, {force, sum(torque, cross(difference(point, array_[link].link.origin), force))});
  }
  void push_at_origin(std::size_t link, const Wrench<Scalar>& load) {
    Wrench<Scalar>& bias = work(link).bias;
    bias = {difference(bias.force, load.force), difference(bias.torque, load.torque)};
  }

  /// `held` is the base's acceleration, if that is given. On failure, gives a link that some motion finds no inertia
  /// in.
  template <class More = RigidLinks>
  [[nodiscard]] std::optional<std::size_t> solve(const std::optional<Acceleration<Scalar>>& held, More more = {}) {
    for (std::size_t i = size() - 1; i > 0; --i) {
      if (!pass_inwards(i, more)) return i;
    }
    Link& base = array_[0].link;
    if (!more.reduce(0)) return 0;
    if (held) {
      base.response = *held;
    } else if (!solve_base()) {
      return 0;
    }
    base.acceleration = transposed_times(base.axes, base.response.angular);
    more.respond(0);
    for (std::size_t i = 1; i < size(); ++i) {
      pass_outwards(i);
      more.respond(i);
    }
    return std::nullopt;
  }

  /// After solve(): the inertia that a hinge or slide meets, were its parent still.
  [[nodiscard]] Scalar joint_inertia(std::size_t link) const { return work(link).pivot; }

  /// After solve(): what a link's joint puts on it, about its origin. For the base, what holds it.
  [[nodiscard]] Wrench<Scalar> joint_load(std::size_t i) const {
    return work(i).load(i > 0 ? carried(i) : array_[0].link.response);
  }

 private:
  template <class More>
  void place_link(Link& link, Work& own) {
    const Link& parent = array_[link.parent].link;
    const Matrix mounted = matrix_product(parent.axes, link.mount_axes);
    const Vector axis = column_of(mounted, 2);
    Vector offset = times(parent.axes, link.mount), turning = Vector::Zero(), sliding = Vector::Zero();
    if (link.type == JointType::hinge) {
      Scalar cosine, sine;
      More::find_cosine_and_sine(link.position, cosine, sine);
      const Vector x = column_of(mounted, 0), y = column_of(mounted, 1);
      set_column(link.axes, 0, add_scaled(scaled(cosine, x), sine, y));
      set_column(link.axes, 1, add_scaled(scaled(cosine, y), Scalar(-sine), x));
      set_column(link.axes, 2, axis);
      turning = scaled(link.rate.x(), axis);
    } else if (link.type == JointType::slide) {
      link.axes = mounted;
      offset = add_scaled(offset, link.position, axis);
      sliding = scaled(link.rate.x(), axis);
    } else if (link.type == JointType::ball) {
      link.axes = matrix_product(mounted, (link.reversed ? link.turn.inverse() : link.turn).matrix());
      own.basis = link.reversed ? Matrix(-mounted) : link.axes;
      turning = times(own.basis, link.rate);
    } else {
      link.axes = mounted;
    }
    const Vector relative = sum(cross(parent.spin, offset), sliding);
    link.origin = sum(parent.origin, offset);
    link.velocity = sum(parent.velocity, relative);
    link.spin = sum(parent.spin, turning);
    own.offset = offset;
    own.swing.linear = cross(parent.spin, sum(relative, sliding));
    own.swing.angular = cross(parent.spin, turning);
  }

  static void set_rigid_inertia(const Link& link, Work& own) {
    const Scalar mass = link.mass.mass, zero(0);
    const Vector moment = scaled(mass, link.arm), &c = link.arm;
    own.angular = link.inertia;
    add_symmetric(own.angular, [&](int i, int j) {
      const int a = (i + 1) % 3, b = (i + 2) % 3;
      return i == j ? Scalar(moment[a] * c[a] + moment[b] * c[b]) : Scalar(-moment[i] * c[j]);
    });
    set_column(own.coupling, 0, Vector(zero, moment.z(), Scalar(-moment.y())));
    set_column(own.coupling, 1, Vector(Scalar(-moment.z()), zero, moment.x()));
    set_column(own.coupling, 2, Vector(moment.y(), Scalar(-moment.x()), zero));
    own.linear.setZero();
    own.linear.diagonal().setConstant(mass);
    own.angular_size = own.angular.trace();
    own.linear_size = mass;
  }

  /// Takes a hinge's or slide's freedom out of the inertia, which is then what the parent feels.
  static bool release_axis(const Link& link, Work& own) {
    const Vector axis = column_of(link.axes, 2);
    const bool turns = link.type == JointType::hinge;
    const Vector torque = times(turns ? own.angular : own.coupling, axis);
    const Vector force = transposed_times(turns ? own.coupling : own.linear, axis);
    own.column = {force, torque};
    own.pivot = dot(axis, turns ? torque : force);
    own.unbalanced.x() =
        (link.driven ? Scalar(0) : link.effort.x()) - dot(axis, turns ? own.bias.torque : own.bias.force);

    Scalar acceleration = link.acceleration.x();
    if (!link.driven) {
      if (is_lost_in_rounding(own.pivot, turns ? own.angular_size : own.linear_size)) return false;
      const Scalar inverse = Real<Scalar>(1) / own.pivot, opposite = -inverse;
      const Vector torque_share = scaled(opposite, torque), force_share = scaled(opposite, force);
      add_symmetric(own.angular, [&](int i, int j) -> Scalar { return torque_share[i] * torque[j]; });
      add_symmetric(own.linear, [&](int i, int j) -> Scalar { return force_share[i] * force[j]; });
      BERTH_DETAIL_UNROLL
      for (int j = 0; j < 3; ++j)
        set_column(own.coupling, j, add_scaled(column_of(own.coupling, j), force[j], torque_share));
      acceleration = inverse * own.unbalanced.x();
    }
    own.bias.force = add_scaled(own.bias.force, acceleration, force);
    own.bias.torque = add_scaled(own.bias.torque, acceleration, torque);
    return true;
  }

  /// As release_axis(), for a ball. Unless it is driven, only the linear part of the inertia is left.
  static bool release_ball(const Link& link, Work& own) {
    if (link.driven) {
      own.unbalanced = times(own.basis, link.acceleration);
      add_to(own.bias.force, transposed_times(own.coupling, own.unbalanced));
      add_to(own.bias.torque, times(own.angular, own.unbalanced));
      return true;
    }
    const SymmetricFactors<Scalar> factors(own.angular);
    if (factors.is_singular(own.angular_size)) return false;
    const Vector effort = link.type == JointType::ball ? times(own.basis, link.effort) : Vector::Zero();
    own.unbalanced = factors.solve(difference(effort, own.bias.torque));
    BERTH_DETAIL_UNROLL
    for (int j = 0; j < 3; ++j) set_column(own.yield, j, factors.solve(column_of(own.coupling, j)));
    add_symmetric(own.linear,
                  [&](int i, int j) -> Scalar { return -dot(column_of(own.coupling, i), column_of(own.yield, j)); });
    add_to(own.bias.force, transposed_times(own.coupling, own.unbalanced));
    own.bias.torque = effort;
    own.angular.setZero();
    own.coupling.setZero();
    return true;
  }

  template <class More>
  bool pass_inwards(std::size_t i, More& more) {
    const Link& link = array_[i].link;
    Work &own = work(i), &above = work(link.parent);
    const Vector r = own.offset;
    const Scalar linear_size = own.linear.trace();
    above.linear_size += linear_size;
    above.angular_size += own.angular.trace() + dot(r, r) * linear_size;

    if (!more.reduce(i)) return false;
    if (link.type == JointType::ball ? !release_ball(link, own)
                                     : link.type != JointType::fixed && !release_axis(link, own)) {
      return false;
    }
    const Matrix &angular = own.angular, &coupling = own.coupling;
    const Wrench<Scalar> load = from_rest_ ? own.bias : own.load(own.swing);
    add_to(above.bias.force, load.force);
    add_to(above.bias.torque, sum(load.torque, cross(r, load.force)));

    Matrix shifted;
    BERTH_DETAIL_UNROLL
    for (int j = 0; j < 3; ++j) set_column(shifted, j, sum(column_of(coupling, j), cross(r, column_of(own.linear, j))));
    add_symmetric(above.angular, [&](int a, int b) -> Scalar {
      return angular(a, b) + cross(r, row_of(coupling, b))[a] + cross(r, row_of(shifted, a))[b];
    });
    above.coupling += shifted;
    above.linear += own.linear;
    return true;
  }

  /// A floating base is a ball on a free translation.
  bool solve_base() {
    auto& [base, own] = array_[0];
    if (base_turns_ && !release_ball(base, own)) return false;
    const SymmetricFactors<Scalar> linear(own.linear);
    if (linear.is_singular(own.linear_size)) return false;
    base.response.linear = linear.solve(scaled(Real<Scalar>(-1), own.bias.force));
    base.response.angular =
        base_turns_ ? difference(own.unbalanced, times(own.yield, base.response.linear)) : Vector::Zero();
    return true;
  }

  /// The acceleration that a link would have if its joint had none.
  [[nodiscard]] Acceleration<Scalar> carried(std::size_t i) const {
    const Work& own = work(i);
    const Acceleration<Scalar>& above = array_[array_[i].link.parent].link.response;
    const Vector linear = sum(above.linear, cross(above.angular, own.offset));
    if (from_rest_) return {linear, above.angular};
    return {sum(linear, own.swing.linear), sum(above.angular, own.swing.angular)};
  }

  void pass_outwards(std::size_t i) {
    auto& [link, own] = array_[i];
    auto [linear, angular] = carried(i);
    if (link.type == JointType::ball && link.driven) {
      link.effort = transposed_times(own.basis, own.load({linear, angular}).torque);
      add_to(angular, own.unbalanced);
    } else if (link.type == JointType::ball) {
      const Vector turning = difference(own.unbalanced, times(own.yield, linear));
      link.acceleration = transposed_times(own.basis, difference(turning, angular));
      angular = turning;
    } else if (link.type != JointType::fixed) {
      const Scalar spare = own.unbalanced.x() - dot(own.column.force, linear) - dot(own.column.torque, angular);
      if (link.driven) {
        link.effort.x() = own.pivot * link.acceleration.x() - spare;
      } else {
        link.acceleration.x() = spare / own.pivot;
      }
      const Vector change = scaled(link.acceleration.x(), column_of(link.axes, 2));
      if (link.type == JointType::hinge) {
        add_to(angular, change);
      } else {
        add_to(linear, change);
      }
    }
    link.response = {linear, angular};
  }

  Array array_;
  bool from_rest_ = false, base_turns_ = true;
};

}  // namespace berth::detail
