// Removes: small-grid. Each element of A has a thread of its own, so there is work for the whole
// GPU. Many threads now add to the same sum, which they must do with atomicAdd.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void add_to_rows(Atax<T> p, Vector<T> tmp) {
  const auto [i, j] = cuda::tile_cell(p.A.cols());
  if (i < p.A.rows() && j < p.A.cols()) atomicAdd(&tmp[i], p.A[i][j] * p.x[j]);
}

template <class T> __global__ void add_to_columns(Atax<T> p, Vector<T> tmp) {
  const auto [i, j] = cuda::tile_cell(p.A.cols());
  if (i < p.A.rows() && j < p.A.cols()) atomicAdd(&p.y[j], p.A[i][j] * tmp[i]);
}

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows());
  cudaMemsetAsync(tmp.data(), 0, p.A.rows() * sizeof(T));
  cudaMemsetAsync(p.y.data(), 0, p.A.cols() * sizeof(T));
  const unsigned tiles = cuda::tiles(p.A.rows(), p.A.cols());
  add_to_rows<<<tiles, cuda::tile_threads>>>(p, tmp);
  add_to_columns<<<tiles, cuda::tile_threads>>>(p, tmp);
}
POLYBENCH_VARIANT(cuda, atax);
