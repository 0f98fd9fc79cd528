// Removes: atomic. Threads add many terms in their registers first. A block sums up a row, and a
// thread sums up a piece of a column and adds only that to y.
#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int threads = 256, piece = 32;

template <class T> __global__ void row_dots(Atax<T> p, Vector<T> tmp) {
  const Index i = blockIdx.x;
  T sum = 0;
#pragma unroll 4
  for (Index j = threadIdx.x; j < p.A.cols(); j += threads)
    sum += p.A[i][j] * p.x[j];
  sum = cuda::block_sum(sum);
  if (threadIdx.x == 0) tmp[i] = sum;
}

template <class T> __global__ void column_pieces(Atax<T> p, Vector<T> tmp, unsigned across) {
  const Index top = Index{blockIdx.x / across} * piece;
  const Index j = Index{blockIdx.x % across} * threads + threadIdx.x;
  if (j >= p.A.cols()) return;
  const Index end = top + piece < p.A.rows() ? top + piece : p.A.rows();
  T sum = 0;
#pragma unroll 8
  for (Index i = top; i < end; i++)
    sum += p.A[i][j] * tmp[i];
  atomicAdd(&p.y[j], sum);
}

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows());
  cudaMemsetAsync(p.y.data(), 0, p.A.cols() * sizeof(T));
  row_dots<<<p.A.rows(), threads>>>(p, tmp);
  const unsigned across = cuda::blocks(p.A.cols(), threads);
  column_pieces<<<cuda::blocks(p.A.rows(), piece) * across, threads>>>(p, tmp, across);
}
POLYBENCH_VARIANT(cuda, atax);
