// Removes: uncoalesced. With x for the column, the 32 threads of a warp read and write neighbouring
// cells of a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void sweep(Matrix<T> from, Matrix<T> to) {
  const Index j = blockIdx.x * 32 + threadIdx.x, i = blockIdx.y * 8 + threadIdx.y;
  if (i < 1 || i >= from.rows() - 1 || j < 1 || j >= from.cols() - 1) return;
  to[i][j] =
      T(0.2) * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
}

template <class T> void jacobi_2d(Jacobi2d<T> p) {
  const dim3 grid(cuda::blocks(p.A.cols(), 32), cuda::blocks(p.A.rows(), 8)), block(32, 8);
  for (Index step = 0; step < p.steps; step++) {
    sweep<<<grid, block>>>(p.A, p.B);
    sweep<<<grid, block>>>(p.B, p.A);
  }
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
