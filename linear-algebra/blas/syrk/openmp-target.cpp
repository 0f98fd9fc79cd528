// One thread an element of C. Each would read another row of A, so A is transposed first:
// neighbouring threads then read neighbouring elements.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, offload::Context& gpu) {
  const Index n = p.A.rows(), m = p.A.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data();
  T *C = p.C.data(), *At = gpu.scratch<T>(m, n).data();
#pragma omp target data map(to : A[0 : n * m]) map(tofrom : C[0 : n * n]) map(alloc : At[0 : m * n])
  {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < m * n; cell++) {
      const Index k = cell / n, j = cell % n;
      At[k * n + j] = A[j * m + k];
    }
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < n * n; cell++) {
      const Index i = cell / n, j = cell % n;
      if (j <= i) {
        T sum = 0;
        for (Index k = 0; k < m; k++)
          sum += A[i * m + k] * At[k * n + j];
        C[i * n + j] = alpha * sum + beta * C[i * n + j];
      }
    }
  }
}

POLYBENCH_VARIANT(offload, syrk);
