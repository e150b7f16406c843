// Forces and torques that are constant in a body's axes, for a span of time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <berth/sim/detail/dynamics/element.hpp>

namespace berth::detail {

/// A Load with its names resolved.
struct AppliedLoad {
  std::size_t body = 0;
  Vector3d force = Vector3d::Zero();
  Vector3d torque = Vector3d::Zero();
  std::optional<Vector3d> point;
  double start = 0, stop = 0;
  bool on = false;

  void fields(Fields& field);
};

class Loads : public Element {
 public:
  class Shared : public Element::Shared {
   public:
    explicit Shared(const Setup& setup);

    /// The load is off until it is switched. Its island must be made anew.
    std::size_t add(const Load& load, const std::string& place);
    [[nodiscard]] std::size_t size() const { return loads_.size(); }
    [[nodiscard]] AppliedLoad& operator[](std::size_t load) { return loads_[load]; }
    /// Refuses values that are not finite, for a load that may not exist.
    void check(std::size_t load, const Vector3d& force, const Vector3d& torque) const;
    void fields(Fields& field);

   private:
    friend Loads;

    const Assembly* assembly_;
    std::vector<AppliedLoad> loads_;
    BodyIndex by_body_;
  };

  Loads(Shared& shared, Layout& layout);

  /// Turns one of this island's loads on or off. That is felt from the next settle(). It does not allocate.
  void switch_load(std::size_t load, bool on);
  void settle(Stage& /*stage*/, News& /*news*/) { add_up(); }
  [[nodiscard]] Traits traits() const;

  void apply(Stage& stage) const {
    for (const std::size_t place : acting_) placed(place).apply(stage);
  }
  [[nodiscard]] bool add_to(Forces<double>& forces) const {
    forces.loads = &force_;
    return !has_moving_point_;
  }

 private:
  /// Its own, or else the centre of mass of its body with all that hangs from that.
  [[nodiscard]] Vector3d point_of(std::size_t place) const;
  [[nodiscard]] PlacedLoad<double> placed(std::size_t place) const;
  void add_up();

  Shared& shared_;
  std::vector<std::size_t> loads_;  // Of this island, in order, and the site of each.
  std::vector<Site> sites_;
  std::vector<std::size_t> acting_;  // Places in those two, in order.
  bool is_lone_;
  bool has_moving_point_ = false;  // One acts at the centre of mass of a part that joints may reshape.
  LoadForce<double> force_;
};

}  // namespace berth::detail
