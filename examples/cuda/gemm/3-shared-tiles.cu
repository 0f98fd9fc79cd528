// Removes: global-loads. A block copies a tile of A and a tile of B to shared memory, with one load
// from each by each thread. Every element is then used 32 times.
#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int tile = 32;

template <class T> __device__ T cell_or_zero(Matrix<const T> matrix, Index i, Index j) {
  return i < matrix.rows() && j < matrix.cols() ? matrix[i][j] : T(0);
}

template <class T> __global__ void multiply(Gemm<T> p, unsigned tiles_across) {
  __shared__ T a[tile][tile], b[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const Index i = Index{blockIdx.x / tiles_across} * tile + y;
  const Index j = Index{blockIdx.x % tiles_across} * tile + x;
  T sum = 0;
  for (Index done = 0; done < p.A.cols(); done += tile) {
    a[y][x] = cell_or_zero(p.A, i, done + x);
    b[y][x] = cell_or_zero(p.B, done + y, j);
    __syncthreads();
    for (int k = 0; k < tile; k++)
      sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  if (i < p.C.rows() && j < p.C.cols()) p.C[i][j] = p.alpha * sum + p.beta * p.C[i][j];
}

template <class T> void gemm(Gemm<T> p) {
  const unsigned across = cuda::blocks(p.C.cols(), tile);
  multiply<<<cuda::blocks(p.C.rows(), tile) * across, dim3(tile, tile)>>>(p, across);
}
POLYBENCH_VARIANT(cuda, gemm);
