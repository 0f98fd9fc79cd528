#pragma once

#include <string>
#include <vector>

#include "harness/api/problem.hpp"

namespace polybench {

inline constexpr int most_shards = 10'000;

/// What the file of one part of a sweep says about the work that it is to hold.
struct Shard {
  struct Case {
    /// In the whole sweep, from 1.
    std::size_t number;
    std::string kernel, type;
    Sizes sizes;
    std::vector<std::string> variants;

    std::string name() const;
  };

  int number = 0, of = 0;
  /// A digest of the cases and their split, the same in all parts.
  std::string sweep;
  std::vector<Case> cases;
  /// Its run reached the end, and no result was cut short from outside.
  bool finished = false;
};

}  // namespace polybench
