// Three passes over A: one thread a cell, one thread a column, and one team a row. In each,
// neighbouring threads read neighbouring elements of a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void gemver(Gemver<T> p) {
  const Index n = p.A.rows();
  const T alpha = p.alpha, beta = p.beta, *y = p.y.data(), *z = p.z.data();
  const T *u1 = p.u1.data(), *v1 = p.v1.data(), *u2 = p.u2.data(), *v2 = p.v2.data();
  T *A = p.A.data(), *x = p.x.data(), *w = p.w.data();
#pragma omp target data map(to : u1[0 : n], v1[0 : n], u2[0 : n], v2[0 : n], y[0 : n], z[0 : n]) \
    map(tofrom : A[0 : n * n], x[0 : n], w[0 : n])
  {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < n * n; cell++) {
      const Index i = cell / n, j = cell % n;
      A[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
    }
#pragma omp target teams distribute parallel for simd
    for (Index j = 0; j < n; j++) {
      T sum = 0;
      for (Index i = 0; i < n; i++)
        sum += A[i * n + j] * y[i];
      x[j] += beta * sum + z[j];
    }
#pragma omp target teams distribute
    for (Index i = 0; i < n; i++) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index j = 0; j < n; j++)
        sum += A[i * n + j] * x[j];
      w[i] += alpha * sum;
    }
  }
}

POLYBENCH_VARIANT(offload, gemver);
