// Three passes over A: one thread a cell, one thread a column, and one gang a row. In each,
// neighbouring threads read neighbouring elements of a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void gemver(Gemver<T> p) {
  const Index n = p.A.rows();
  const T alpha = p.alpha, beta = p.beta, *y = p.y.data(), *z = p.z.data();
  const T *u1 = p.u1.data(), *v1 = p.v1.data(), *u2 = p.u2.data(), *v2 = p.v2.data();
  T *A = p.A.data(), *x = p.x.data(), *w = p.w.data();
#pragma acc data copyin(u1[0 : n], v1[0 : n], u2[0 : n], v2[0 : n], y[0 : n], z[0 : n]) \
    copy(A[0 : n * n], x[0 : n], w[0 : n])
  {
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < n; i++)
      for (Index j = 0; j < n; j++)
        A[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
#pragma acc parallel loop
    for (Index j = 0; j < n; j++) {
      T sum = 0;
      for (Index i = 0; i < n; i++)
        sum += A[i * n + j] * y[i];
      x[j] += beta * sum + z[j];
    }
#pragma acc parallel loop gang
    for (Index i = 0; i < n; i++) {
      T sum = 0;
#pragma acc loop vector reduction(+ : sum)
      for (Index j = 0; j < n; j++)
        sum += A[i * n + j] * x[j];
      w[i] += alpha * sum;
    }
  }
}

POLYBENCH_VARIANT(offload, gemver);
