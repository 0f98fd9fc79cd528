// One thread an element of C. It follows row i of A to the diagonal, then column i down from there.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void symm(Symm<T> p) {
  const Index m = p.C.rows(), n = p.C.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data();
  T* C = p.C.data();
#pragma acc data copyin(A[0 : m * m], B[0 : m * n]) copy(C[0 : m * n])
  {
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < m; i++)
      for (Index j = 0; j < n; j++) {
        T sum = 0;
        for (Index k = 0; k < i; k++)
          sum += A[i * m + k] * B[k * n + j];
        for (Index k = i; k < m; k++)
          sum += A[k * m + i] * B[k * n + j];
        C[i * n + j] = alpha * sum + beta * C[i * n + j];
      }
  }
}

POLYBENCH_VARIANT(offload, symm);
