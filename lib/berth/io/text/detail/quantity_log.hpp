// What the readers took each value of a document to be, so that a sweep knows the dimension behind any pointer.
#pragma once

#include <map>
#include <set>
#include <string>

#include <berth/io/text/detail/units.hpp>

namespace berth::detail {

/// Both go by JSON Pointer.
struct QuantityLog {
  struct Number {
    double value = 0;  ///< In SI.
    Dimension of = dimension::none;
  };

  std::map<std::string, Number> numbers;
  std::set<std::string> rotations;
};

}  // namespace berth::detail
