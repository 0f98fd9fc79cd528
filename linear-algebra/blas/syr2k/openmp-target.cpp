// One thread an element of C. Each would read another row of A and B, so those are transposed
// first: neighbouring threads then read neighbouring elements.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p, offload::Context& gpu) {
  const Index n = p.A.rows(), m = p.A.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data();
  T *C = p.C.data(), *At = gpu.scratch<T>(m, n).data(), *Bt = gpu.scratch<T>(m, n).data();
#pragma omp target data map(to : A[0 : n * m], B[0 : n * m]) map(tofrom : C[0 : n * n]) \
    map(alloc : At[0 : m * n], Bt[0 : m * n])
  {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < m * n; cell++) {
      const Index k = cell / n, j = cell % n;
      At[k * n + j] = A[j * m + k];
      Bt[k * n + j] = B[j * m + k];
    }
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < n * n; cell++) {
      const Index i = cell / n, j = cell % n;
      if (j <= i) {
        T sum = 0;
        for (Index k = 0; k < m; k++)
          sum += A[i * m + k] * Bt[k * n + j] + B[i * m + k] * At[k * n + j];
        C[i * n + j] = alpha * sum + beta * C[i * n + j];
      }
    }
  }
}

POLYBENCH_VARIANT(offload, syr2k);
