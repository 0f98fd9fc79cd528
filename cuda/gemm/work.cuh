// A product, as far as its plan goes.
#pragma once

#include <cmath>

#include "cuda/launch.cuh"

namespace cuda::gemm_core {

struct Work {
  Index rows, cols, depth;
  int terms, element_bytes;
  bool a_along_k, b_along_k, a_is_aligned, b_is_aligned;
  /// Whether rows start within a sector of 32 bytes, which wide copies then fetch twice.
  bool a_splits_sectors, b_splits_sectors;
  bool a_is_upper_triangular, lower_only, reads_c;
  /// Whether C is also the operand A, or the operand B.
  bool overwrites_a, overwrites_b;

  double cells() const { return 1.0 * rows * cols * (lower_only ? 0.5 : 1); }

  double operand_bytes() const {
    const double of_a = 1.0 * rows * depth * (a_is_upper_triangular ? 0.5 : 1);
    const double of_b = lower_only && terms == 1 ? 0 : 1.0 * cols * depth;
    return element_bytes * (of_a + of_b);
  }

  /// The cost of what must cross the memory bus. C comes in short pieces, which cost more.
  double traffic() const { return operand_bytes() + 1.3 * element_bytes * cells() * (1 + reads_c); }

  /// For a copy of the overwritten operand.
  double microseconds_of_copy() const { return 1.4 + 2 * cells() * element_bytes / 3.3e6; }

  double microseconds_of_join(int parts) const {
    return parts > 1 ? 1.7 + parts * (0.011 + cells() * element_bytes / 2.6e6) : 0;
  }
};

/// The time of several limits that overlap in part.
template <class... Cycles> double overlapped_microseconds(Cycles... cycles) {
  return std::pow((std::pow(cycles, 1.7) + ...), 1 / 1.7) / 1980;
}

}  // namespace cuda::gemm_core
