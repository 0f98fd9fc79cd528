// Three steps a column: one team normalises it, one thread projects each later column on it, and
// one thread a cell takes that out of them.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void gramschmidt(Gramschmidt<T> p) {
  const Index m = p.A.rows(), n = p.A.cols();
  T *A = p.A.data(), *R = p.R.data(), *Q = p.Q.data();
#pragma omp target data map(to : A[0 : m * n]) map(tofrom : R[0 : n * n]) map(from : Q[0 : m * n])
  for (Index k = 0; k < m && k < n; k++) {
#pragma omp target teams num_teams(1)
    {
      T squares = 0;
#pragma omp parallel for simd reduction(+ : squares)
      for (Index i = 0; i < m; i++)
        squares += A[i * n + k] * A[i * n + k];
      const T norm = std::sqrt(squares);
      R[k * n + k] = norm;
#pragma omp parallel for simd
      for (Index i = 0; i < m; i++)
        Q[i * n + k] = A[i * n + k] / norm;
    }
#pragma omp target teams distribute parallel for simd
    for (Index j = k + 1; j < n; j++) {
      T sum = 0;
      for (Index i = 0; i < m; i++)
        sum += Q[i * n + k] * A[i * n + j];
      R[k * n + j] = sum;
    }
#pragma omp target teams distribute parallel for collapse(2)
    for (Index i = 0; i < m; i++)
      for (Index j = k + 1; j < n; j++)
        A[i * n + j] -= Q[i * n + k] * R[k * n + j];
  }
}

POLYBENCH_VARIANT(offload, gramschmidt);
