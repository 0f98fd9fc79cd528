// Removes: refetch. A block keeps a row in its registers until the row's dot product is known, and
// then adds it to its own part of y. So A is read once and not twice.
#include "cuda/variant.cuh"
#include "problem.hpp"

// A thread holds `own` columns of `rows` rows at a time.
constexpr int threads = 512, own = 5, rows = 4;

template <class T> __global__ void __launch_bounds__(threads) both_products(Atax<T> p) {
  T y[own] = {};
  for (Index top = Index{blockIdx.x} * rows; top < p.A.rows(); top += Index{gridDim.x} * rows) {
    T a[rows][own], dots[rows] = {};
#pragma unroll
    for (int at = 0; at < rows * own; at++) {
      const Index i = top + at / own, j = threadIdx.x + at % own * threads;
      a[at / own][at % own] = i < p.A.rows() && j < p.A.cols() ? p.A[i][j] : T(0);
    }
#pragma unroll
    for (int at = 0; at < rows * own; at++)
      if (const Index j = threadIdx.x + at % own * threads; j < p.A.cols())
        dots[at / own] += a[at / own][at % own] * p.x[j];
#pragma unroll
    for (int r = 0; r < rows; r++) {
      const T dot = cuda::block_sum(dots[r]);
      for (int c = 0; c < own; c++)
        y[c] += a[r][c] * dot;
    }
  }
#pragma unroll
  for (int c = 0; c < own; c++)
    if (const Index j = threadIdx.x + c * threads; j < p.A.cols()) atomicAdd(&p.y[j], y[c]);
}

// A row that is too long for the registers is read again, while it is still in the cache.
template <class T> __global__ void long_row(Atax<T> p) {
  const T* row = p.A[blockIdx.x];
  T dot = 0;
  for (Index j = threadIdx.x; j < p.A.cols(); j += threads)
    dot += row[j] * p.x[j];
  dot = cuda::block_sum(dot);
  for (Index j = threadIdx.x; j < p.A.cols(); j += threads)
    atomicAdd(&p.y[j], row[j] * dot);
}

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  cudaMemsetAsync(p.y.data(), 0, p.A.cols() * sizeof(T));
  if (p.A.cols() > Index{threads} * own)
    long_row<<<p.A.rows(), threads>>>(p);
  else
    both_products<<<gpu.resident_blocks(both_products<T>, threads), threads>>>(p);
}
POLYBENCH_VARIANT(cuda, atax);
