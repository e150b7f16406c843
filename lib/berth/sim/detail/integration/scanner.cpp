#include <algorithm>
#include <numbers>

#include <berth/sim/detail/integration/scanner.hpp>

namespace berth::detail {

/// The quartic through five Chebyshev nodes, as c[0] T0 + ... + c[4] T4 on [-1, 1].
struct Scanner::Fit {
  std::array<Point, 5> nodes;
  std::array<double, 5> c{};
  double noise = 0;
  int undefined = 0;  ///< How many of the nodes are not finite.

  [[nodiscard]] double span() const { return nodes[4].time - nodes[0].time; }
  [[nodiscard]] double swing() const { return std::abs(c[1]) + std::abs(c[2]); }
  [[nodiscard]] double tail() const { return std::abs(c[3]) + std::abs(c[4]); }
  /// How far the function may be from the quartic. The terms of a smooth one fall fast, and those of a kink do not.
  [[nodiscard]] double error() const { return (tail() > 0.1 * swing() ? 16 : 4) * tail(); }
  [[nodiscard]] double slope(double x) const {
    return c[1] - 3 * c[3] + x * (4 * c[2] - 16 * c[4] + x * (12 * c[3] + x * 32 * c[4]));
  }
  [[nodiscard]] double curvature(double x) const { return 4 * c[2] - 16 * c[4] + x * (24 * c[3] + x * 96 * c[4]); }
  /// By Markov's bound, the slope of Tn is at most n squared.
  [[nodiscard]] bool is_monotonic() const {
    return std::abs(c[1]) > 4 * std::abs(c[2]) + 9 * std::abs(c[3]) + 16 * std::abs(c[4]) + 16 * tail();
  }
  /// The slope then has at most one zero.
  [[nodiscard]] bool is_parabolic() const {
    return undefined == 0 && std::abs(c[3]) <= 0.05 * std::abs(c[2]) && std::abs(c[4]) <= 0.01 * std::abs(c[2]);
  }
  /// The quartic then gives that zero to about a billionth of the piece.
  [[nodiscard]] bool is_close() const { return std::abs(c[4]) <= std::max(1e-7 * std::abs(c[2]), noise / 16); }
};

Pace Pace::of(double turn, bool adaptive, bool long_step) {
  // A long adaptive step is a polynomial of degree seven, which needs two quartics.
  constexpr double turn_of_a_piece = 0.7, short_turn = 0.2, most_pieces = 1e6;
  const double pieces = turn < most_pieces ? 1 + turn / turn_of_a_piece : most_pieces;
  return {std::max(long_step ? 2 : 1, static_cast<int>(pieces)), !adaptive && turn < short_turn};
}

Point Scanner::point_at(double time) {
  const Reading reading = read(time);
  return {time, reading.value, std::max(reading.noise, found_noise_)};
}

double Scanner::time_of(double level, const Point& from, const Point& to) {
  const double sign = to.value < level || (to.value == level && from.value > level) ? 1 : -1;
  double before = from.time, after = to.time;
  double f_before = sign * (from.value - level), f_after = sign * (to.value - level);
  if (!(f_before > 0)) return before;
  // False position with the Illinois rule, and every fourth try a bisection, which bounds the worst case.
  constexpr int most_tries = 260;
  int last_moved = 0;
  for (int attempt = 1; attempt <= most_tries && f_after != 0; ++attempt) {
    double t = before + (after - before) * (f_before / (f_before - f_after));
    if (attempt % 4 == 0 || !(t > before && t < after)) t = before + (after - before) / 2;
    if (!(t > before && t < after)) break;
    const double value = sign * (read(t).value - level);
    const int moved = value > 0 ? 1 : -1;
    (value > 0 ? before : after) = t;
    (value > 0 ? f_before : f_after) = value;
    if (moved == last_moved) (value > 0 ? f_after : f_before) /= 2;
    last_moved = moved;
  }
  return after;
}

/// Whether the last four readings are enough to show that this span is one stretch. It saves all but one reading of
/// nearly every short fixed step.
bool Scanner::follows_trail(const Trail& trail, const Point& next) const {
  if (trail.count < 3) return false;
  const auto& [a, b, c] = trail.points;
  const double h = next.time - a.time;
  if (!(a.time - b.time < 4 * h && h < 4 * (a.time - b.time) && b.time - c.time < 4 * h)) return false;
  if (std::isnan(next.value) && std::isnan(a.value) && std::isnan(b.value) && std::isnan(c.value)) return true;
  const auto slope = [](const Point& late, const Point& early) {
    return (late.value - early.value) / (late.time - early.time);
  };
  const double bend = (slope(next, a) - slope(a, b)) / (next.time - b.time);
  const double last_bend = (slope(a, b) - slope(b, c)) / (a.time - c.time);
  const double second = std::abs(bend) * h * h, third = std::abs(bend - last_bend) / (next.time - c.time) * h * h * h;
  const double error = 8 * (second + third), change = std::abs(next.value - a.value);
  if (!std::isfinite(error)) return false;
  if (!concerns(std::min(a.value, next.value) - error, std::max(a.value, next.value) + error)) return true;
  return (change > error && third <= second / 8 + next.noise) || change + second + third <= next.noise;
}

Scanner::Fit Scanner::fit(const Point& first, const Point& last) {
  constexpr double root_half = std::numbers::sqrt2 / 2;
  const double half = (last.time - first.time) / 2, middle = first.time + half;
  Fit piece{{first, point_at(middle - root_half * half), point_at(middle), point_at(middle + root_half * half), last}};
  for (const Point& node : piece.nodes) {
    if (!std::isfinite(node.value)) ++piece.undefined;
    piece.noise = std::max(piece.noise, node.noise);
  }
  // Counted from the middle, so that a large constant costs no digits.
  const double level = piece.nodes[2].value;
  const auto f = [&](std::size_t i) { return piece.nodes[i].value - level; };
  const double ends = (f(0) + f(4)) / 8, inner = (f(1) + f(3)) / 4;
  const double across = (f(4) - f(0)) / 4, within = root_half * (f(3) - f(1)) / 2;
  piece.c = {level + (ends + inner), across + within, 2 * ends, across - within, ends - inner};
  return piece;
}

/// A kink between an end and the node next to it hardly shows in the quartic, so the slope at that end is tried.
bool Scanner::hides_turn(const Fit& piece) {
  const double error = piece.error();
  if (error <= piece.noise) return false;
  constexpr double widest = 1e-2, widening = 8;
  const double narrowest = std::clamp(100 * piece.noise / std::abs(piece.c[1]), 1e-12, widest);
  const auto goes_back = [&](const Point& end, double inwards) {
    if (!concerns(end.value - error, end.value + error)) return false;
    double change = 0, nudge = narrowest;
    while (nudge <= widest && std::abs(change) <= piece.noise) {
      change = read(end.time + inwards * nudge * piece.span()).value - end.value;
      nudge *= widening;
    }
    return std::copysign(1.0, piece.c[1]) * inwards * change < -piece.noise;
  };
  return goes_back(piece.nodes[0], 1) || goes_back(piece.nodes[4], -1);
}

bool Scanner::visit_nodes(const Fit& piece) {
  for (std::size_t i = 0; i < 4; ++i) {
    if (visit(piece.nodes[i], piece.nodes[i + 1])) return true;
  }
  return false;
}

bool Scanner::visit_parabola(const Fit& piece) {
  const Point &first = piece.nodes[0], &last = piece.nodes[4];
  if (piece.slope(-1) * piece.slope(1) >= 0) return visit(first, last);
  double x = 0;
  for (int pass = 0; pass < 8; ++pass) x = std::clamp(x - piece.slope(x) / piece.curvature(x), -1.0, 1.0);
  const Point extreme = point_at(std::clamp(piece.nodes[2].time + x * piece.span() / 2, first.time, last.time));
  return visit(first, extreme) || visit(extreme, last);
}

/// Finds where the function starts or stops having a value, and takes the two sides apart.
bool Scanner::refine_beside_edge(const Fit& piece, int depth) {
  const auto differ = [](const Point& a, const Point& b) { return std::isfinite(a.value) != std::isfinite(b.value); };
  const auto* node = std::adjacent_find(piece.nodes.begin(), piece.nodes.end(), differ);
  Point before = node[0], after = node[1];
  while (after.time - before.time > time_slack(piece.nodes[4].time)) {
    const Point middle = point_at(before.time + (after.time - before.time) / 2);
    (differ(before, middle) ? after : before) = middle;
  }
  return refine(fit(piece.nodes[0], before), depth + 1) || visit(before, after) ||
         refine(fit(after, piece.nodes[4]), depth + 1);
}

bool Scanner::refine(const Fit& piece, int depth, int stubborn) {
  const Point &first = piece.nodes[0], &middle = piece.nodes[2], &last = piece.nodes[4];
  if (piece.undefined == 5) return visit(first, last);
  if (piece.undefined == 0) {
    const double reach = piece.swing() + piece.tail() + piece.error();
    if (!concerns(piece.c[0] - reach, piece.c[0] + reach) || piece.swing() + piece.tail() <= piece.noise / 16 ||
        (piece.is_monotonic() && !hides_turn(piece))) {
      return visit(first, last);
    }
    if (piece.is_parabolic() && piece.is_close()) return visit_parabola(piece);
    if (piece.swing() + piece.tail() <= piece.noise) return visit_nodes(piece);
  }
  constexpr int deepest = 52;
  if (depth == deepest || piece.span() <= time_slack(last.time) || --budget_ < 0) return visit_nodes(piece);
  if (piece.undefined > 0) return refine_beside_edge(piece, depth);

  const Fit left = fit(first, middle), right = fit(middle, last);
  // Halving shrinks the tail of what is smooth, and leaves a kink or a jump in one half alone. What stays in both is
  // noise, since nothing that the integrator follows could be so quick. One halving can look so by chance, as when it
  // loses the symmetry of an extreme.
  constexpr int least_noisy_depth = 4, least_stubborn = 2;
  stubborn = std::min(left.tail(), right.tail()) > piece.tail() / 2 ? stubborn + 1 : 0;
  if (depth >= least_noisy_depth && stubborn >= least_stubborn) {
    found_noise_ = std::max(found_noise_, 4 * std::min(left.tail(), right.tail()));
    return visit_nodes(left) || visit_nodes(right);
  }
  return refine(left, depth + 1, stubborn) || refine(right, depth + 1, stubborn);
}

bool Scanner::scan(Trail& trail, double end, const Pace& pace) {
  constexpr int most_halvings = 2000;
  constexpr double forgetting = 0.9;
  found_noise_ = trail.noise * (pace.is_short ? 0.99 : forgetting);
  const double begin = trail.points[0].time;
  Point from = trail.points[0];
  bool stopped = false;
  for (int piece = 1; piece <= pace.pieces && !stopped; ++piece) {
    const Point to = point_at(piece == pace.pieces ? end : begin + (end - begin) * piece / pace.pieces);
    budget_ = most_halvings;
    stopped = pace.is_short && follows_trail(trail, to) ? visit(from, to) : refine(fit(from, to), 0);
    from = to;
  }
  trail = {{from, trail.points[0], trail.points[1]}, std::min<std::size_t>(trail.count + 1, 3), found_noise_};
  found_noise_ = 0;
  return stopped;
}

void MarginScanner::forget() {
  for (Trail& trail : trails_) trail = {};
}

Reading MarginScanner::read(double time) {
  auto row = static_cast<std::size_t>(std::find(times_.data(), times_.data() + rows_, time) - times_.data());
  if (row == rows_) {
    rows_ = std::min(rows_ + 1, times_.size());
    times_[row = rows_ - 1] = time;
    (*read_)(time, &table_[row * size()]);
  }
  return table_[row * size() + margin_];
}

bool MarginScanner::visit(const Point& from, const Point& to) {
  if (!(to.value <= 0)) return false;
  found_ = std::min(found_.value_or(never), from.value <= 0 ? from.time : time_of(0, from, to));
  return true;
}

std::optional<double> MarginScanner::first_out(const Read& read, double begin, double end, const Pace& pace) {
  read_ = &read;
  found_.reset();
  rows_ = 0;
  for (margin_ = 0; margin_ < size(); ++margin_) {
    if (trails_[margin_].count == 0) trails_[margin_].restart(point_at(begin));
  }
  for (int piece = 1; piece <= pace.pieces && !found_; ++piece) {
    const double time = piece == pace.pieces ? end : begin + (end - begin) * piece / pace.pieces;
    rows_ = 0;
    for (margin_ = 0; margin_ < size(); ++margin_) {
      if (!std::isinf(trails_[margin_].points[0].value)) scan(trails_[margin_], time, {1, pace.is_short});
    }
  }
  if (found_) forget();
  return found_;
}

void MarginScanner::fields(Fields& field) {
  field.each("trails", trails_, [](Archive& archive, Trail& trail) { archive(trail); });
}

}  // namespace berth::detail
