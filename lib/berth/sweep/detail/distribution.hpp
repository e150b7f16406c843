// The distributions that a sweep draws from. Each gives a few numbers for a run.
#pragma once

#include <cstdint>
#include <limits>
#include <variant>
#include <vector>

namespace berth::detail {

/// Each number on its own.
struct NormalDraw {
  std::vector<double> mean, sigma;
  double cut = std::numeric_limits<double>::infinity();  ///< One further out than so many sigmas is drawn again.
};

/// Each number on its own.
struct UniformDraw {
  std::vector<double> low, high;
};

/// An index.
struct DiscreteDraw {
  std::vector<double> cumulative;  ///< The sum of the weights up to and with each choice.
};

/// An index that is not random: it moves on by one every `stride` runs, and starts again after `count` moves.
struct GridDraw {
  std::uint64_t count = 1, stride = 1;
};

using Distribution = std::variant<NormalDraw, UniformDraw, DiscreteDraw, GridDraw>;

/// Puts a run's numbers in `values`, in place of what was there. `stream` tells one dispersion from another.
void draw(const Distribution& distribution, std::uint64_t seed, std::uint64_t run, std::uint64_t stream,
          std::vector<double>& values);

}  // namespace berth::detail
