// One thread an element of C. It follows row i of A to the diagonal, then column i down from there.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void symm(Symm<T> p) {
  const Index m = p.C.rows(), n = p.C.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data();
  T* C = p.C.data();
#pragma omp target data map(to : A[0 : m * m], B[0 : m * n]) map(tofrom : C[0 : m * n])
  {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < m * n; cell++) {
      const Index i = cell / n, j = cell % n;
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
