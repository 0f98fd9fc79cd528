// Gaussian elimination, pivot by pivot, with the right-hand side as one more column. The rows below
// a pivot are independent. The back substitution is too short to share out.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p) {
  const Index n = p.A.rows();
  for (Index i = 0; i < n; i++)
    p.x[i] = p.b[i];

  for (Index k = 0; k < n - 1; k++) {
#pragma omp parallel for
    for (Index i = k + 1; i < n; i++) {
      const T multiplier = p.A[i][k] /= p.A[k][k];
      for (Index j = k + 1; j < n; j++)
        p.A[i][j] -= multiplier * p.A[k][j];
      p.x[i] -= multiplier * p.x[k];
    }
  }

  for (Index i = n - 1; i >= 0; i--) {
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index j = i + 1; j < n; j++)
      sum += p.A[i][j] * p.x[j];
    p.x[i] = (p.x[i] - sum) / p.A[i][i];
  }
}
POLYBENCH_VARIANT(openmp, ludcmp);
