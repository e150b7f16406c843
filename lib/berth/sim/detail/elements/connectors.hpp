// Springs, cables, pushers and bushings.
#pragma once

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include <berth/sim/detail/dynamics/element.hpp>
#include <berth/sim/detail/elements/characteristic.hpp>

namespace berth::detail {

/// A Connector that has been checked, with its names resolved, and its modes.
struct RiggedConnector {
  enum class Mode : std::uint8_t {
    unknown,
    loaded,
    short_of_length,  ///< A cable that is slack.
    outrun,           ///< A cable or pusher whose damper would make it act the wrong way.
    ended,            ///< Spent, cut or broken.
  };

  const Connector* spec = nullptr;
  std::size_t body = 0, to = 0;
  std::vector<Characteristic> laws;  ///< One for each of the axes that its type has.

  Mode mode = Mode::unknown;
  std::array<std::size_t, 6> spans{1, 1, 1, 1, 1, 1};
  ConnectorLaw<double> law;  ///< In those spans.

  /// Call it after they change.
  void enter_spans() {
    for (std::size_t i = 0; i < laws.size(); ++i) law.axes[i].spring = laws[i].line(spans[i]);
  }
};

struct ConnectorState : ConnectorEffect<double> {
  double scale = 1;  ///< Of the positions that the length was made from.
};

class Connectors : public Element {
 public:
  class Shared : public Element::Shared {
   public:
    explicit Shared(const Setup& setup);

    [[nodiscard]] RiggedConnector& operator[](std::size_t index) { return connectors_[index]; }
    void couple(const Assembly& assembly, std::size_t root, std::vector<std::size_t>& bodies) const;
    void fields(Fields& field);

   private:
    friend Connectors;

    std::vector<RiggedConnector> connectors_;
    BodyIndex by_body_;
  };

  static void declare(const Scenario& scenario, Catalog& catalog);

  Connectors(Shared& shared, Layout& layout);

  [[nodiscard]] Traits traits() const;
  void apply(Stage& stage) const;
  [[nodiscard]] bool add_to(Forces<double>& forces) const {
    forces.connectors = &force_;
    return true;
  }
  void settle(Stage& stage, News& news);
  [[nodiscard]] std::size_t margin_count() const { return margin_count_; }
  void margins(Stage& stage, Reading* margins) const;
  [[nodiscard]] double stored_energy(Stage& stage) const;
  [[nodiscard]] FastestRate fastest_rate(Stage& stage) const;

 private:
  struct Placed {
    RiggedConnector* rig;
    std::size_t index;
    Site site, to;
    std::size_t margins = 0;

    [[nodiscard]] PlacedConnector<double> as_now() const {
      return {site, to, rig->law, rig->mode == RiggedConnector::Mode::loaded ? 1.0 : 0.0};
    }
  };

  void settle(const Placed& placed, Stage& stage, News& news);

  std::vector<Placed> moving_, welded_;  // The second are within one link, and so only load its welds.
  ConnectorForce<double> force_;         // Of the first.
  std::size_t margin_count_ = 0;
};

/// The structure frames may count from any one origin. `rig` need not be in its true mode.
[[nodiscard]] ConnectorState connector_state(const RiggedConnector& rig, const FrameStated& body,
                                             const FrameStated& to);
[[nodiscard]] double connector_energy(const RiggedConnector& rig, const ConnectorState& state);
/// Checks a connector, and throws an input error under `place` if it is not sound.
[[nodiscard]] RiggedConnector rig_connector(const Connector& spec, const Assembly& assembly, const std::string& place);

}  // namespace berth::detail
