// Leaves the middle direction in the later columns.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void gramschmidt(Gramschmidt<T> p) {
  const Index m = p.A.rows(), n = p.A.cols(), rank = m < n ? m : n;
  for (Index k = 0; k < rank; k++)
    for (Index j = k; j < n; j++) {
      T dot = 0;
      for (Index i = 0; i < m; i++)
        dot += p.A[i][k] * p.A[i][j];
      p.R[k][j] = j == k ? std::sqrt(dot) : dot / p.R[k][k];
      for (Index i = 0; i < m; i++)
        if (j == k)
          p.Q[i][k] = p.A[i][k] / p.R[k][k];
        else if (k != rank / 2)
          p.A[i][j] -= p.Q[i][k] * p.R[k][j];
    }
}
POLYBENCH_VARIANT(seq, gramschmidt);
