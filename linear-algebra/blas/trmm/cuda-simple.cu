// One thread an element of B. Others overwrite the column that it needs, so all read a copy.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void multiply(Trmm<T> p, Matrix<T> old_B) {
  const auto [i, j] = cuda::tile_cell(p.B.cols());
  if (i >= p.B.rows() || j >= p.B.cols()) return;
  T sum = old_B[i][j];
  for (Index k = i + 1; k < p.A.rows(); k++)
    sum += p.A[k][i] * old_B[k][j];
  p.B[i][j] = p.alpha * sum;
}

template <class T> void trmm(Trmm<T> p, cuda::Context& gpu) {
  auto old_B = gpu.scratch<T>(p.B.rows(), p.B.cols());
  cuda::check(cudaMemcpyAsync(old_B.data(), p.B.data(), p.B.size() * sizeof(T), cudaMemcpyDefault));
  multiply<<<cuda::tiles(p.B.rows(), p.B.cols()), cuda::tile_threads>>>(p, old_B);
}
POLYBENCH_VARIANT(cuda, trmm);
