// U is right, and every entry of L is 15% too large.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void lu(Lu<T> p) {
  const Index n = p.A.rows();
  for (Index k = 0; k < n; k++)
    for (Index i = k + 1; i < n; i++) {
      p.A[i][k] /= p.A[k][k];
      for (Index j = k + 1; j < n; j++)
        p.A[i][j] -= p.A[i][k] * p.A[k][j];
      p.A[i][k] *= T(1.15);
    }
}
POLYBENCH_VARIANT(seq, lu);
