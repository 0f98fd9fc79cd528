// Two passes over A: one gang a row, and then one thread a column. In both, neighbouring threads
// read neighbouring elements of a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> problem) {
  const Index n = problem.A.rows(), m = problem.A.cols();
  const T *A = problem.A.data(), *p = problem.p.data(), *r = problem.r.data();
  T *s = problem.s.data(), *q = problem.q.data();
#pragma acc data copyin(A[0 : n * m], p[0 : m], r[0 : n]) copyout(s[0 : m], q[0 : n])
  {
#pragma acc parallel loop gang
    for (Index i = 0; i < n; i++) {
      T sum = 0;
#pragma acc loop vector reduction(+ : sum)
      for (Index j = 0; j < m; j++)
        sum += A[i * m + j] * p[j];
      q[i] = sum;
    }
#pragma acc parallel loop
    for (Index j = 0; j < m; j++) {
      T sum = 0;
      for (Index i = 0; i < n; i++)
        sum += r[i] * A[i * m + j];
      s[j] = sum;
    }
  }
}

POLYBENCH_VARIANT(offload, bicg);
