// One thread an element of A. Its neighbours overwrite the row that it needs, so all read a copy.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void doitgen(Doitgen<T> p, offload::Context& gpu) {
  const Index rows = p.rows_of_A().rows(), np = p.A.cols();
  const T* C4 = p.C4.data();
  T *A = p.A.data(), *old_A = gpu.scratch<T>(rows, np).data();
#pragma omp target data map(to : C4[0 : np * np]) map(tofrom : A[0 : rows * np]) \
    map(alloc : old_A[0 : rows * np])
  {
#pragma omp target teams distribute parallel for simd
    for (Index at = 0; at < rows * np; at++)
      old_A[at] = A[at];
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < rows * np; cell++) {
      const Index i = cell / np, j = cell % np;
      T sum = 0;
      for (Index k = 0; k < np; k++)
        sum += old_A[i * np + k] * C4[k * np + j];
      A[i * np + j] = sum;
    }
  }
}

POLYBENCH_VARIANT(offload, doitgen);
