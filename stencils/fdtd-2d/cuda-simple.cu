// One thread a cell. Both electric fields read only hz, so a step needs two launches.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void update_electric(Fdtd2d<T> p, Index step) {
  const auto [i, j] = cuda::tile_cell(p.hz.cols());
  if (i >= p.hz.rows() || j >= p.hz.cols()) return;
  p.ey[i][j] = i == 0 ? p.fict[step] : p.ey[i][j] - T(0.5) * (p.hz[i][j] - p.hz[i - 1][j]);
  if (j >= 1) p.ex[i][j] -= T(0.5) * (p.hz[i][j] - p.hz[i][j - 1]);
}

template <class T> __global__ void update_magnetic(Fdtd2d<T> p) {
  const auto [i, j] = cuda::tile_cell(p.hz.cols());
  if (i >= p.hz.rows() - 1 || j >= p.hz.cols() - 1) return;
  p.hz[i][j] -= T(0.7) * (p.ex[i][j + 1] - p.ex[i][j] + p.ey[i + 1][j] - p.ey[i][j]);
}

template <class T> void fdtd_2d(Fdtd2d<T> p) {
  const unsigned tiles = cuda::tiles(p.hz.rows(), p.hz.cols());
  for (Index step = 0; step < p.fict.size(); step++) {
    update_electric<<<tiles, cuda::tile_threads>>>(p, step);
    update_magnetic<<<tiles, cuda::tile_threads>>>(p);
  }
}
POLYBENCH_VARIANT(cuda, fdtd_2d);
