// One thread a cell and one launch a sweep: the end of a launch is the barrier between sweeps.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void sweep(Matrix<T> from, Matrix<T> to) {
  const auto [i, j] = cuda::tile_cell(from.cols());
  if (i < 1 || i >= from.rows() - 1 || j < 1 || j >= from.cols() - 1) return;
  to[i][j] =
      T(0.2) * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
}

template <class T> void jacobi_2d(Jacobi2d<T> p) {
  const unsigned tiles = cuda::tiles(p.A.rows(), p.A.cols());
  for (Index step = 0; step < p.steps; step++) {
    sweep<<<tiles, cuda::tile_threads>>>(p.A, p.B);
    sweep<<<tiles, cuda::tile_threads>>>(p.B, p.A);
  }
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
