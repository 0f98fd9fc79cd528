#pragma once

#include <algorithm>

#include "opencl/variant.hpp"

namespace opencl {

enum class Triangle { lower, unit_lower, upper };

/// Solves Ax = b in one triangle of A. x may be b.
template <class T>
void solve(Context& gpu, Matrix<const T> A, Triangle triangle, Vector<const T> b, Vector<T> x) {
  const Program program = gpu.shared_program<T>("triangular_solve");
  const auto rest = gpu.scratch<T>(b.size());
  gpu.copy(b, rest);
  for (Index first = 0; first < A.rows(); first += 32)
    program.launch("solve_band", {std::max<Index>(1, ceil_div(A.rows() - first, 32) - 1), 32, 8}, A,
                   rest, x, first, triangle == Triangle::upper, triangle == Triangle::unit_lower);
}

}  // namespace opencl
