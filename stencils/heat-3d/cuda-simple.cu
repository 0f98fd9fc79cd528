// One thread a cell and one launch a sweep: the end of a launch is the barrier between sweeps.
// The planes are stacked into one tall matrix.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void sweep(Cube<T> from, Cube<T> to) {
  const Index n = from.rows();
  const auto [row, k] = cuda::tile_cell(n);
  const Index i = row / n, j = row % n;
  if (i < 1 || i >= n - 1 || j < 1 || j >= n - 1 || k < 1 || k >= n - 1) return;
  to[i][j][k] = T(0.125) * (from[i + 1][j][k] - 2 * from[i][j][k] + from[i - 1][j][k]) +
                T(0.125) * (from[i][j + 1][k] - 2 * from[i][j][k] + from[i][j - 1][k]) +
                T(0.125) * (from[i][j][k + 1] - 2 * from[i][j][k] + from[i][j][k - 1]) +
                from[i][j][k];
}

template <class T> void heat_3d(Heat3d<T> p) {
  const unsigned tiles = cuda::tiles(p.A.planes() * p.A.rows(), p.A.cols());
  for (Index step = 0; step < p.steps; step++) {
    sweep<<<tiles, cuda::tile_threads>>>(p.A, p.B);
    sweep<<<tiles, cuda::tile_threads>>>(p.B, p.A);
  }
}
POLYBENCH_VARIANT(cuda, heat_3d);
