// The factors are right, but the right-hand side misses the elimination by the middle pivot.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p) {
  const Index n = p.A.rows();
  for (Index i = 0; i < n; i++) {
    p.x[i] = p.b[i];
    for (Index k = 0; k < i; k++) {
      p.A[i][k] /= p.A[k][k];
      for (Index j = k + 1; j < n; j++)
        p.A[i][j] -= p.A[i][k] * p.A[k][j];
      if (k != n / 2) p.x[i] -= p.A[i][k] * p.x[k];
    }
  }
  for (Index j = n - 1; j >= 0; j--) {
    p.x[j] /= p.A[j][j];
    for (Index i = 0; i < j; i++)
      p.x[i] -= p.A[i][j] * p.x[j];
  }
}
POLYBENCH_VARIANT(seq, ludcmp);
