// Gaussian elimination, pivot by pivot. The rows below a pivot are independent.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void lu(Lu<T> p) {
  const Index n = p.A.rows();
  for (Index k = 0; k < n - 1; k++) {
#pragma omp parallel for
    for (Index i = k + 1; i < n; i++) {
      const T multiplier = p.A[i][k] /= p.A[k][k];
      for (Index j = k + 1; j < n; j++)
        p.A[i][j] -= multiplier * p.A[k][j];
    }
  }
}
POLYBENCH_VARIANT(openmp, lu);
