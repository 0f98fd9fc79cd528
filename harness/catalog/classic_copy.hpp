// What an edited or transformed copy of a classic program can be run on. C cannot tell: an array of
// another type or shape binds to the kernel function without a word.
#pragma once

#include "harness/catalog/module_builder.hpp"

namespace polybench {

/// Stands for a baked-in size whose value does not show.
inline constexpr Index unknown_size = 0;

struct ClassicCopy {
  std::string why_failed;
  /// Whether its arrays are of the type that it was asked for.
  bool has_type = false;
  /// The sizes that follow neither their macro nor their parameter.
  Sizes baked;
  /// Whether one module can serve all sizes.
  bool takes_run_time_sizes = false;
  bool uses_openmp = false;

  /// Reads the preprocessed program. Where a tool has put numbers into the loops, they are
  /// recognised if they are those of one of the `likely` cases.
  static ClassicCopy examine(const ClassicSource& source, const std::vector<Sizes>& likely);

  bool fits(const Sizes& sizes) const;
};

}  // namespace polybench
