// Rows are independent.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p) {
  const Index n = p.A.rows();
#pragma omp parallel for
  for (Index i = 0; i < n; i++) {
    T of_a = 0, of_b = 0;
#pragma omp simd reduction(+ : of_a, of_b)
    for (Index j = 0; j < n; j++) {
      of_a += p.A[i][j] * p.x[j];
      of_b += p.B[i][j] * p.x[j];
    }
    p.y[i] = p.alpha * of_a + p.beta * of_b;
  }
}
POLYBENCH_VARIANT(openmp, gesummv);
