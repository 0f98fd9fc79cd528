// LU without pivoting, and Cholesky. A launch for each column would be the limit, so the columns go
// in blocks, and nearly all the work is in one product for each block.
#pragma once

#include <algorithm>

#include "opencl/gemm.hpp"

namespace opencl {

enum class Method { lu, cholesky };

template <class T> void factor(Context& gpu, Matrix<T> A, Method method) {
  constexpr Index block = 32;
  const bool is_lu = method == Method::lu;
  const Program program = gpu.shared_program<T>("factor", {{"CHOLESKY", !is_lu}});
  const Multiplier<T> multiply(gpu);
  for (Index k = 0; k < A.rows(); k += block) {
    const Index size = std::min(block, A.rows() - k), next = k + size, rest = A.rows() - next;
    const Matrix<T> diagonal = A.block(k, k, size, size);
    program.launch("factor_block", {1, 32, 8}, diagonal);
    if (rest == 0) return;
    const Matrix<T> below = A.block(next, k, rest, size), beside = A.block(k, next, size, rest);
    program.launch("solve_panels", {(is_lu ? 2 : 1) * ceil_div(rest, 64), 64}, diagonal, below,
                   beside);
    multiply(-1, below, is_lu ? beside : transposed(below), 1, A.block(next, next, rest, rest),
             is_lu ? Cells::all : Cells::lower_triangle);
  }
}

}  // namespace opencl
