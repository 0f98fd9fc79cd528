// Two passes over A: one team a row, and then one thread a column. In both, neighbouring threads
// read neighbouring elements of a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void atax(Atax<T> p, offload::Context& gpu) {
  const Index m = p.A.rows(), n = p.A.cols();
  const T *A = p.A.data(), *x = p.x.data();
  T *y = p.y.data(), *tmp = gpu.scratch<T>(m).data();
#pragma omp target data map(to : A[0 : m * n], x[0 : n]) map(from : y[0 : n]) \
    map(alloc : tmp[0 : m])
  {
#pragma omp target teams distribute
    for (Index i = 0; i < m; i++) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index j = 0; j < n; j++)
        sum += A[i * n + j] * x[j];
      tmp[i] = sum;
    }
#pragma omp target teams distribute parallel for simd
    for (Index j = 0; j < n; j++) {
      T sum = 0;
      for (Index i = 0; i < m; i++)
        sum += A[i * n + j] * tmp[i];
      y[j] = sum;
    }
  }
}

POLYBENCH_VARIANT(offload, atax);
