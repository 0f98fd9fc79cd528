// One thread a cell. The cache serves the reads that neighbouring threads have in common.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void convolve(Convolution2d<T> p) {
  const auto [i, j] = cuda::tile_cell(p.A.cols());
  if (i < 1 || i >= p.A.rows() - 1 || j < 1 || j >= p.A.cols() - 1) return;
  T sum = 0;
  for (int a = 0; a < 3; a++)
    for (int b = 0; b < 3; b++)
      sum += p.w[a][b] * p.A[i + a - 1][j + b - 1];
  p.B[i][j] = sum;
}

template <class T> void convolution_2d(Convolution2d<T> p) {
  convolve<<<cuda::tiles(p.A.rows(), p.A.cols()), cuda::tile_threads>>>(p);
}
POLYBENCH_VARIANT(cuda, convolution_2d);
