// One thread an element of A. Its neighbours overwrite the row that it needs, so all read a copy.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void multiply(Matrix<T> old_A, Matrix<const T> C4, Matrix<T> A) {
  const auto [i, j] = cuda::tile_cell(A.cols());
  if (i >= A.rows() || j >= A.cols()) return;
  T sum = 0;
  for (Index k = 0; k < C4.rows(); k++)
    sum += old_A[i][k] * C4[k][j];
  A[i][j] = sum;
}

template <class T> void doitgen(Doitgen<T> p, cuda::Context& gpu) {
  const Matrix<T> A = p.rows_of_A();
  auto old_A = gpu.scratch<T>(A.rows(), A.cols());
  cuda::check(cudaMemcpyAsync(old_A.data(), A.data(), A.size() * sizeof(T), cudaMemcpyDefault));
  multiply<<<cuda::tiles(A.rows(), A.cols()), cuda::tile_threads>>>(old_A, p.C4, A);
}
POLYBENCH_VARIANT(cuda, doitgen);
