// Every quantity that a scenario's bodies have. Each is defined once, and can then be a column, a condition or a
// measure.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <berth/sim/scenario.hpp>
#include <berth/support/detail/reading.hpp>

namespace berth::detail {

class Probe;

/// Where a set of quantities puts its values, in the order of its list.
class Values {
 public:
  /// `scale` is the size of the terms that the value was made from, if they are larger than it.
  void add(double value, double scale = 0) {
    values_.push_back(value);
    scales_.push_back(scale);
  }
  void add(const Vector3d& vector, double scale = 0) {
    for (int i = 0; i < 3; ++i) add(vector[i], std::max(scale, vector.cwiseAbs().maxCoeff()));
  }
  void add(const FrameStated& state, double position_scale, double velocity_scale);

  void clear() {
    values_.clear();
    scales_.clear();
  }
  void reserve(std::size_t count) {
    values_.reserve(count);
    scales_.reserve(count);
  }
  [[nodiscard]] const std::vector<double>& all() const { return values_; }
  [[nodiscard]] Reading reading(std::size_t i) const {
    return {values_[i], reading_noise * std::max(scales_[i], std::abs(values_[i]))};
  }

 private:
  std::vector<double> values_, scales_;
};

/// What a set of quantities cannot be read without.
enum class Needs : std::uint8_t { nothing, planet, planet_frame, sun, air, other_body, magnetic_field };

/// Quantities that are worked out together.
struct QuantitySet {
  std::string prefix;
  /// Words such as "speed:m/s", with the SI unit. In a name '#' stands for x, y and z. '~' after an angle's unit says
  /// that it wraps round. The text must last for ever.
  std::string_view list;
  std::function<void(const Probe&, Values&)> read;
  Needs needs = Needs::nothing;
  bool of_point = false;                     ///< It can be read at any point of the body, in place of its body frame.
  bool written = true;                       ///< A body's own set is among its columns, unless this is false.
  std::optional<OutputSpec::Columns> group;  ///< A set that every body has is among the columns if this is asked for.
  std::string also_reads;                    ///< The name of another body that it reads.
  bool has_center = false;  ///< It reads through Probe::planet() and its kin, and so can be about any body.
  bool is_held = false;     ///< It is a sensor's, and jumps from one reading to the next.
  bool is_gentle = false;   ///< It changes only as its bodies turn and move, and has no plateau to leave briefly.
  std::function<Passing(const Probe&)> passing;  ///< For a distance between shapes.
};

struct QuantityName {
  std::string name;
  std::string_view unit;
  bool wraps = false;
};

[[nodiscard]] std::vector<QuantityName> names_in(const QuantitySet& set);

/// It needs no simulation, so a scenario's reader can ask it for units. The scenario must outlive it.
class Catalog {
 public:
  struct Found {
    const QuantitySet* set = nullptr;
    std::size_t index = 0;
    QuantityName name;
  };

  explicit Catalog(const Scenario& scenario);

  void add(std::string_view body, QuantitySet set) { own_[body].push_back(std::move(set)); }
  /// One that every body has.
  void add(QuantitySet set) { common_.push_back(std::move(set)); }
  /// The same, which is also in every body's file.
  void add_column(QuantitySet set) { written_.push_back(std::move(set)); }

  /// The sets that follow the 13 fixed columns in a body's file.
  [[nodiscard]] std::vector<const QuantitySet*> columns_of(std::string_view body) const;
  /// Throws an input error at `place` if the body has no such quantity.
  [[nodiscard]] Found find(std::string_view body, std::string_view name, const std::string& place) const;

 private:
  const OutputSpec& output_;
  std::vector<QuantitySet> common_, written_;
  std::map<std::string_view, std::vector<QuantitySet>> own_;
};

/// The sets that every body has, and those of joints, tanks, thrusters and wheels.
[[nodiscard]] const std::vector<QuantitySet>& body_quantities();
[[nodiscard]] const std::vector<QuantitySet>& relative_quantities();
void declare_mechanism_quantities(const Scenario& scenario, Catalog& catalog);
void declare_propulsion_quantities(const BodySpec& body, Catalog& catalog);
/// Those that go with the ground: the centre, a planet's own frames, and its stations.
void declare_ground_quantities(const Scenario& scenario, Catalog& catalog);

}  // namespace berth::detail
