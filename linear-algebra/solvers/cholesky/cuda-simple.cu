// Two launches a column: its diagonal entry, then the rest. One warp computes each entry.
#include "cuda/variant.cuh"
#include "problem.hpp"

// A[i][j] less what the finished columns contribute to it, in lane 0.
template <class T> __device__ T remainder_at(Matrix<T> A, Index i, Index j) {
  T rest = cuda::lane() == 0 ? A[i][j] : 0;
  for (Index k = cuda::lane(); k < j; k += warpSize)
    rest -= A[i][k] * A[j][k];
  return cuda::warp_sum(rest);
}

template <class T> __global__ void diagonal_entry(Matrix<T> A, Index j) {
  const T rest = remainder_at(A, j, j);
  if (cuda::lane() == 0) A[j][j] = sqrt(rest);
}

template <class T> __global__ void rest_of_column(Matrix<T> A, Index j) {
  const Index i = j + 1 + cuda::global_x() / warpSize;
  if (i >= A.rows()) return;
  const T rest = remainder_at(A, i, j);
  if (cuda::lane() == 0) A[i][j] = rest / A[j][j];
}

template <class T> void cholesky(Cholesky<T> p) {
  const Index n = p.A.rows();
  for (Index j = 0; j < n; j++) {
    diagonal_entry<<<1, 32>>>(p.A, j);
    rest_of_column<<<cuda::blocks((n - j - 1) * 32, 256), 256>>>(p.A, j);
  }
}
POLYBENCH_VARIANT(cuda, cholesky);
