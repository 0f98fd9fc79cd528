// The formula as it stands: one launch for each sweep and one thread for each cell, with x for its
// row and y for its column.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void sweep(Matrix<T> from, Matrix<T> to) {
  const Index i = blockIdx.x * 32 + threadIdx.x, j = blockIdx.y * 8 + threadIdx.y;
  if (i < 1 || i >= from.rows() - 1 || j < 1 || j >= from.cols() - 1) return;
  to[i][j] =
      T(0.2) * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
}

template <class T> void jacobi_2d(Jacobi2d<T> p) {
  const dim3 grid(cuda::blocks(p.A.rows(), 32), cuda::blocks(p.A.cols(), 8)), block(32, 8);
  for (Index step = 0; step < p.steps; step++) {
    sweep<<<grid, block>>>(p.A, p.B);
    sweep<<<grid, block>>>(p.B, p.A);
  }
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
