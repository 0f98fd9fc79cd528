// Three steps a column: one gang normalises it, one thread projects each later column on it, and
// one thread a cell takes that out of them.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void gramschmidt(Gramschmidt<T> p) {
  const Index m = p.A.rows(), n = p.A.cols();
  T *A = p.A.data(), *R = p.R.data(), *Q = p.Q.data();
#pragma acc data copyin(A[0 : m * n]) copy(R[0 : n * n]) copyout(Q[0 : m * n])
  for (Index k = 0; k < m && k < n; k++) {
#pragma acc parallel num_gangs(1) vector_length(128)
    {
      T squares = 0;
#pragma acc loop vector reduction(+ : squares)
      for (Index i = 0; i < m; i++)
        squares += A[i * n + k] * A[i * n + k];
      const T norm = std::sqrt(squares);
      R[k * n + k] = norm;
#pragma acc loop vector
      for (Index i = 0; i < m; i++)
        Q[i * n + k] = A[i * n + k] / norm;
    }
#pragma acc parallel loop
    for (Index j = k + 1; j < n; j++) {
      T sum = 0;
      for (Index i = 0; i < m; i++)
        sum += Q[i * n + k] * A[i * n + j];
      R[k * n + j] = sum;
    }
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < m; i++)
      for (Index j = k + 1; j < n; j++)
        A[i * n + j] -= Q[i * n + k] * R[k * n + j];
  }
}

POLYBENCH_VARIANT(offload, gramschmidt);
