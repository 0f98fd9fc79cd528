// Holds an array, as a run left it, against what it should be.
#pragma once

#include <cmath>
#include <functional>
#include <string>

#include "harness/api/problem.hpp"

namespace polybench {

/// Gives `count` elements of an array from element `first` on, valid until the next call. Arrays
/// are read in pieces because they may be on a device, and may be most of the memory there is.
using ArrayReader = std::function<const std::byte*(Index first, Index count)>;

inline constexpr Index elements_per_read = 1 << 18;

struct Verdict {
  /// The largest difference over the largest reference magnitude, in the worst part.
  double error = 0;
  Index cells_compared = 0;
  /// Empty if all is well.
  std::string fault;
  /// How far every judged cell could yet move, and stay within the tolerance.
  double leeway = INFINITY;

  /// Keeps the first fault, the largest error and the least leeway.
  void add(const Verdict& other);
};

/// `input` is what an in/out array held before the run.
Verdict compare_output(const Array& array, const ArrayReader& read, const double* reference,
                       const std::byte* input, double tolerance);

Verdict compare_input(const Array& array, const ArrayReader& read, const std::byte* input);

/// A weighted sum over the judged cells of an output, in which every cell and its place count.
double digest(const Array& array, const double* values);

}  // namespace polybench
