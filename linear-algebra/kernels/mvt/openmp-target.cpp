// Two passes over A: one team a row, and then one thread a column. In both, neighbouring threads
// read neighbouring elements of a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p) {
  const Index n = p.A.rows();
  const T *A = p.A.data(), *y_1 = p.y_1.data(), *y_2 = p.y_2.data();
  T *x1 = p.x1.data(), *x2 = p.x2.data();
#pragma omp target data map(to : A[0 : n * n], y_1[0 : n], y_2[0 : n]) \
    map(tofrom : x1[0 : n], x2[0 : n])
  {
#pragma omp target teams distribute
    for (Index i = 0; i < n; i++) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index j = 0; j < n; j++)
        sum += A[i * n + j] * y_1[j];
      x1[i] += sum;
    }
#pragma omp target teams distribute parallel for simd
    for (Index j = 0; j < n; j++) {
      T sum = 0;
      for (Index i = 0; i < n; i++)
        sum += A[i * n + j] * y_2[i];
      x2[j] += sum;
    }
  }
}

POLYBENCH_VARIANT(offload, mvt);
