#include <fmt/core.h>

#include <berth/environment/detail/interpolant.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

void refuse_time(double t, double limit) {
  throw Error::run(
      fmt::format("the ephemeris or the Earth orientation table ends at {:g} s, before t = {:g} s", limit, t));
}

}  // namespace berth::detail
