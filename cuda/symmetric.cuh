// Writes out a symmetric matrix that is stored in its lower triangle.
#pragma once

#include "cuda/overlap.cuh"

namespace cuda {

// A block has one square of the lower triangle, and turns it in shared memory so that the mirror
// image is written along rows too.
template <class T> __global__ void write_both_halves(Matrix<const T> lower, Matrix<T> whole) {
  await_earlier_kernel();
  if (blockIdx.x > blockIdx.y) return;
  __shared__ T square[32][33];
  const Index top = Index{blockIdx.y} * 32, left = Index{blockIdx.x} * 32;
#pragma unroll
  for (int first = 0; first < 32; first += tile_rows) {
    const Index i = top + first + threadIdx.y, j = left + threadIdx.x;
    square[first + threadIdx.y][threadIdx.x] = i < lower.rows() && j <= i ? lower[i][j] : 0;
  }
  __syncthreads();
#pragma unroll
  for (int first = 0; first < 32; first += tile_rows) {
    const int line = first + threadIdx.y;
    if (const Index i = top + line, j = left + threadIdx.x; i < lower.rows() && j <= i)
      whole[i][j] = square[line][threadIdx.x];
    if (const Index i = top + threadIdx.x, j = left + line; i < lower.rows() && j < i)
      whole[j][i] = square[threadIdx.x][line];
  }
}

/// The whole matrix, in scratch memory.
template <class T> Matrix<T> written_out(Context& gpu, Matrix<const T> lower) {
  const Matrix<T> whole = gpu.scratch<T>(lower.rows(), lower.rows());
  const unsigned across = blocks(lower.rows(), 32);
  write_both_halves<<<dim3(across, across), tile_threads>>>(lower, whole);
  return whole;
}

}  // namespace cuda
