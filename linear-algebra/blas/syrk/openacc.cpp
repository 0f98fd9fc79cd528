// One thread an element of C. Each would read another row of A, so A is transposed first:
// neighbouring threads then read neighbouring elements.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, offload::Context& gpu) {
  const Index n = p.A.rows(), m = p.A.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data();
  T *C = p.C.data(), *At = gpu.scratch<T>(m, n).data();
#pragma acc data copyin(A[0 : n * m]) copy(C[0 : n * n]) create(At[0 : m * n])
  {
#pragma acc parallel loop collapse(2)
    for (Index k = 0; k < m; k++)
      for (Index j = 0; j < n; j++)
        At[k * n + j] = A[j * m + k];
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < n; i++)
      for (Index j = 0; j < n; j++)
        if (j <= i) {
          T sum = 0;
          for (Index k = 0; k < m; k++)
            sum += A[i * m + k] * At[k * n + j];
          C[i * n + j] = alpha * sum + beta * C[i * n + j];
        }
  }
}

POLYBENCH_VARIANT(offload, syrk);
