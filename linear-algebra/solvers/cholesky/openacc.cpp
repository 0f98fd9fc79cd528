// Column by column. One gang takes from each entry what the finished columns contribute to it, and
// then the column is scaled. No later column reads the diagonal, so its roots are stored last.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p) {
  const Index n = p.A.rows();
  T* A = p.A.data();
#pragma acc data copy(A[0 : n * n])
  {
    for (Index j = 0; j < n; j++) {
#pragma acc parallel loop gang
      for (Index i = j; i < n; i++) {
        T sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (Index k = 0; k < j; k++)
          sum += A[i * n + k] * A[j * n + k];
        A[i * n + j] -= sum;
      }
#pragma acc parallel loop
      for (Index i = j + 1; i < n; i++)
        A[i * n + j] /= std::sqrt(A[j * n + j]);
    }
#pragma acc parallel loop
    for (Index j = 0; j < n; j++)
      A[j * n + j] = std::sqrt(A[j * n + j]);
  }
}

POLYBENCH_VARIANT(offload, cholesky);
