// Column by column. Once its diagonal entry is known, the rest of a column is independent.
#include "openmp/variant.hpp"
#include "problem.hpp"

// A[i][j] less what the finished columns contribute to it.
template <class T> T remainder_at(Matrix<T> A, Index i, Index j) {
  T sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index k = 0; k < j; k++)
    sum += A[i][k] * A[j][k];
  return A[i][j] - sum;
}

template <class T> void cholesky(Cholesky<T> p) {
  const Index n = p.A.rows();
  for (Index j = 0; j < n; j++) {
    p.A[j][j] = std::sqrt(remainder_at(p.A, j, j));
#pragma omp parallel for
    for (Index i = j + 1; i < n; i++)
      p.A[i][j] = remainder_at(p.A, i, j) / p.A[j][j];
  }
}
POLYBENCH_VARIANT(openmp, cholesky);
