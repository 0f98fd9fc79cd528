// One thread a cell. The cache serves the reads that neighbouring threads have in common.
// The planes are stacked into one tall matrix.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void convolve(Convolution3d<T> p) {
  const auto [row, k] = cuda::tile_cell(p.A.cols());
  const Index i = row / p.A.rows(), j = row % p.A.rows();
  if (i < 1 || i >= p.A.planes() - 1 || j < 1 || j >= p.A.rows() - 1 || k < 1 ||
      k >= p.A.cols() - 1)
    return;
  T sum = 0;
  for (int a = 0; a < 3; a++)
    for (int b = 0; b < 3; b++)
      for (int c = 0; c < 3; c++)
        sum += p.w[a][b][c] * p.A[i + a - 1][j + b - 1][k + c - 1];
  p.B[i][j][k] = sum;
}

template <class T> void convolution_3d(Convolution3d<T> p) {
  convolve<<<cuda::tiles(p.A.planes() * p.A.rows(), p.A.cols()), cuda::tile_threads>>>(p);
}
POLYBENCH_VARIANT(cuda, convolution_3d);
