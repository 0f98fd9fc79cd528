// The classic nest adds to earlier rows of C, so its rows cannot be shared out. Here each row
// gathers all of its own terms, and finds those above A's diagonal in their mirror images.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void symm(Symm<T> p) {
  const Index m = p.C.rows(), n = p.C.cols();
#pragma omp parallel for
  for (Index i = 0; i < m; i++) {
    for (Index j = 0; j < n; j++)
      p.C[i][j] *= p.beta;
    for (Index k = 0; k < m; k++) {
      const T a = p.alpha * (k <= i ? p.A[i][k] : p.A[k][i]);
      for (Index j = 0; j < n; j++)
        p.C[i][j] += a * p.B[k][j];
    }
  }
}
POLYBENCH_VARIANT(openmp, symm);
