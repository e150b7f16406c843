#include <algorithm>
#include <cmath>

#include <berth/sim/detail/integration/radau.hpp>

namespace berth::detail {
namespace {

constexpr auto radau_stages = static_cast<Eigen::Index>(radau_tableau::stages);

/// The weight of a stage's change in the polynomial through them all, over the fraction of the step. At 0 it is
/// therefore the weight in that polynomial's first slope.
double stage_weight_over_fraction(Eigen::Index stage, double fraction) {
  const double own = radau_tableau::nodes[static_cast<std::size_t>(stage)];
  double weight = 1 / own;
  for (const double node : radau_tableau::nodes) weight *= node == own ? 1 : (fraction - node) / (own - node);
  return weight;
}

}  // namespace

Radau::Radau(const Configuration& configuration, Equations& equations)
    : configuration_(configuration),
      equations_(equations),
      size_(configuration.velocities()),
      by_position_(Eigen::MatrixXd::Zero(size_, size_)),
      by_velocity_(by_position_),
      matrix_(size_, size_),
      changes_(2 * size_, radau_stages),
      slopes_(2 * size_, radau_stages),
      residuals_(2 * size_, radau_stages),
      corrections_(2 * size_, radau_stages),
      first_slope_(2 * size_),
      change_(2 * size_),
      slope_(2 * size_),
      mode_(2 * size_),
      load_(size_),
      trial_(configuration) {
  for (auto& factors : factors_) factors = Eigen::PartialPivLU<Eigen::MatrixXcd>(size_);
}

double Radau::cost(Eigen::Index size) {
  // Some rounds of the stages, the Jacobian and the solves, and the factoring.
  const auto n = static_cast<double>(size);
  return 40 + 4 * n + n * n / 20;
}

void Radau::take_slope(double t, const SystemState& from, const double* change, double* slope) {
  for (Eigen::Index i = 0; i < size_; ++i) trial_.v[i] = from.v[i] + change[size_ + i];
  configuration_.displace(from.q.data(), change, trial_.v.data(), trial_.q.data(), slope);
  equations_.accelerate(t, trial_, slope + size_);
}

void Radau::start(double t, const SystemState& from) {
  change_.setZero();
  take_slope(t, from, change_.data(), first_slope_.data());
  each_error_scale(configuration_, from, from, [&](Eigen::Index start, Eigen::Index count, double scale) {
    if (scale == never) return;
    constexpr double root_of_rounding = 0x1p-26;
    for (Eigen::Index i = start; i < start + count; ++i) {
      change_[i] = root_of_rounding * scale;
      take_slope(t, from, change_.data(), slope_.data());
      (i < size_ ? by_position_.col(i) : by_velocity_.col(i - size_)) =
          (slope_.tail(size_) - first_slope_.tail(size_)) / change_[i];
      change_[i] = 0;
    }
  });
}

/// Multiplies mode_ by the inverse of 1 - g J. The displacement's slope is taken to be the velocity, which halves the
/// size of the system.
void Radau::solve_mode(std::size_t mode, double h) {
  const Complex g = h * radau_tableau::modes[mode].value;
  load_ = mode_.tail(size_);
  for (Eigen::Index i = 0; i < size_; ++i) load_ += (g * mode_[i]) * by_position_.col(i);
  mode_.tail(size_) = factors_[mode].solve(load_);
  mode_.head(size_) += g * mode_.tail(size_);
}

/// The largest of its blocks, each as a share of that block's size.
double Radau::size_of(const double* change, const SystemState& from, const SystemState& to) const {
  double worst = 0;
  each_error_scale(configuration_, from, to, [&](Eigen::Index start, Eigen::Index count, double scale) {
    const double size = VectorXd::Map(change + start, count).norm() / scale;
    worst = std::isnan(size) ? never : std::max(worst, size);
  });
  return worst;
}

bool Radau::solve_stages(double t, double h, const SystemState& from, double tolerance) {
  using radau_tableau::modes;
  constexpr int most_rounds = 20;
  changes_.setZero();
  double last_size = never;
  for (int round = 0; round < most_rounds; ++round) {
    residuals_ = -changes_;
    for (Eigen::Index j = 0; j < radau_stages; ++j) {
      take_slope(t + h * radau_tableau::nodes[static_cast<std::size_t>(j)], from, &changes_(0, j), &slopes_(0, j));
      for (Eigen::Index i = 0; i < radau_stages; ++i)
        residuals_.col(i) += h * radau_tableau::rows[i][j] * slopes_.col(j);
    }
    corrections_.setZero();
    for (std::size_t k = 0; k < mode_count; ++k) {
      mode_.setZero();
      for (Eigen::Index j = 0; j < radau_stages; ++j) mode_ += modes[k].left[j] * residuals_.col(j);
      solve_mode(k, h);
      const double with_conjugate = k == 0 ? 1 : 2;
      for (Eigen::Index i = 0; i < radau_stages; ++i) {
        corrections_.col(i) += (with_conjugate * modes[k].right[i] * mode_).real();
      }
    }
    changes_ += corrections_;
    double size = 0;
    for (Eigen::Index i = 0; i < radau_stages; ++i) {
      size = std::max(size, size_of(&corrections_(0, i), from, trial_) / tolerance);
    }
    // What no longer shrinks is either rounding or divergence.
    if (size < 0.01 || (round > 1 && size > last_size / 2) || size == never) return size < 1;
    last_size = size;
  }
  return false;
}

double Radau::step(double t, double h, const SystemState& from, SystemState& to, double tolerance) {
  // The estimate is of order 7, and bounds the polynomial within the step. The step's end is far better.
  constexpr double leniency = 10;
  for (std::size_t k = 0; k < mode_count; ++k) {
    const Complex g = h * radau_tableau::modes[k].value;
    matrix_ = -g * by_velocity_ - g * g * by_position_;
    matrix_.diagonal().array() += 1;
    factors_[k].compute(matrix_);
  }
  if (!solve_stages(t, h, from, leniency * tolerance)) return never;

  const auto whole = changes_.col(radau_stages - 1);
  to = from;
  configuration_.advance(to.q, whole.head(size_), 1, to.q, &to.q_lost);
  for (Eigen::Index i = 0; i < size_; ++i) add_compensated(to.v[i], to.v_lost[i], whole[size_ + i]);

  // Hairer and Wanner's estimate: by how much the polynomial misses the first slope, with the stiff part bounded.
  change_ = h * first_slope_;
  for (Eigen::Index i = 0; i < radau_stages; ++i) change_ -= stage_weight_over_fraction(i, 0) * changes_.col(i);
  mode_ = radau_tableau::modes[0].value * change_;
  solve_mode(0, h);
  change_ = mode_.real();
  return to.is_finite() ? size_of(change_.data(), from, to) / (leniency * tolerance) : never;
}

void Radau::interpolate(double fraction, const SystemState& from, SystemState& at) {
  change_.setZero();
  for (Eigen::Index i = 0; i < radau_stages; ++i) {
    change_ += fraction * stage_weight_over_fraction(i, fraction) * changes_.col(i);
  }
  configuration_.advance(from.q, change_.head(size_), 1, at.q);
  at.v = from.v + change_.tail(size_);
}

}  // namespace berth::detail
