// Leaves out the elimination by the middle pivot.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p) {
  const Index n = p.A.rows();
  for (Index i = 0; i < n; i++)
    for (Index j = 0; j <= i; j++) {
      for (Index k = 0; k < j; k++)
        if (k != n / 2) p.A[i][j] -= p.A[i][k] * p.A[j][k];
      p.A[i][j] = j < i ? p.A[i][j] / p.A[j][j] : std::sqrt(p.A[i][i]);
    }
}
POLYBENCH_VARIANT(seq, cholesky);
