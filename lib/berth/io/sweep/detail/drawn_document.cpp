#include <berth/io/sweep/detail/drawn_document.hpp>
#include <berth/sim/detail/model/avionics_checks.hpp>

namespace berth::detail {

std::vector<std::string> drawn_pointers(const SweepPlan& plan) {
  std::vector<std::string> pointers;
  for (const Dispersion& dispersion : plan.dispersions) {
    const Target& target = dispersion.target;
    pointers.push_back(target.wrapper.empty() ? target.pointer : target.wrapper);
    for (const Target::Number& number : target.numbers) {
      if (!target.is_tensor && !number.mirror.empty()) pointers.push_back(number.mirror);
    }
  }
  if (has_sensors(plan.nominal.scenario)) pointers.emplace_back("/noise");
  return pointers;
}

DrawnDocument::DrawnDocument(const SweepPlan& plan, std::uint64_t seed) : plan_(plan), seed_(seed) {
  document_ = plan.document;
  const auto at = [&](const std::string& pointer) { return &document_.at(nlohmann::json::json_pointer(pointer)); };
  for (const Dispersion& dispersion : plan.dispersions) {
    Slots& slots = slots_.emplace_back();
    if (dispersion.target.numbers.empty()) slots.whole = at(dispersion.target.pointer);
    for (const Target::Number& number : dispersion.target.numbers) {
      slots.numbers.emplace_back(at(number.pointer), at(number.mirror.empty() ? number.pointer : number.mirror));
    }
  }
}

const std::vector<double>& DrawnDocument::draw_run(std::uint64_t run) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const std::vector<Target::Number>& numbers = plan_.dispersions[i].target.numbers;
    for (std::size_t j = 0; j < numbers.size(); ++j) slots_[i].set(j, numbers[j].nominal);
  }
  if (has_sensors(plan_.nominal.scenario))
    document_["noise"] = {{"seed", plan_.nominal.scenario.noise.seed + seed_}, {"run", run}};
  columns_.clear();
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Dispersion& dispersion = plan_.dispersions[i];
    if (dispersion.make) {
      *slots_[i].whole = dispersion.make(seed_, run, drawn_);
    } else {
      draw(dispersion.distribution, seed_, run, dispersion.stream, drawn_);
      apply(dispersion, slots_[i]);
    }
    columns_.insert(columns_.end(), drawn_.begin(), drawn_.end());
  }
  return columns_;
}

void DrawnDocument::apply(const Dispersion& dispersion, const Slots& slots) {
  if (dispersion.effect == Dispersion::Effect::turn) return turn(dispersion.target, slots);
  if (dispersion.effect == Dispersion::Effect::choose) {
    const Dispersion::Choice& choice = dispersion.choices[static_cast<std::size_t>(drawn_[0])];
    if (slots.whole == nullptr) {
      drawn_ = choice.numbers;
    } else {
      *slots.whole = choice.value;
      if (!dispersion.shows_index) drawn_[0] = choice.value.get<double>();
    }
  }
  for (std::size_t i = 0; i < slots.numbers.size(); ++i) {
    slots.set(i, dispersion.effect == Dispersion::Effect::scale ? drawn_[0] * slots.get(i) : drawn_[i]);
  }
}

void DrawnDocument::turn(const Target& target, const Slots& slots) const {
  const Rotationd by = Rotationd::exp(Vector3d(drawn_.data()));
  if (target.rotation) {
    const Rotationd turned = *target.rotation * by;
    *slots.whole = {{"quaternion", {turned.w(), turned.xyz().x(), turned.xyz().y(), turned.xyz().z()}}};
    return;
  }
  const Vector3d turned = by * Vector3d(slots.get(0), slots.get(1), slots.get(2));
  for (std::size_t i = 0; i < 3; ++i) slots.set(i, turned[static_cast<Eigen::Index>(i)]);
}

std::vector<std::string> DrawnDocument::overrides() const {
  std::vector<std::string> assignments;
  for (const std::string& pointer : drawn_pointers(plan_)) {
    assignments.push_back(pointer + "=" + document_.at(nlohmann::json::json_pointer(pointer)).dump());
  }
  return assignments;
}

}  // namespace berth::detail
