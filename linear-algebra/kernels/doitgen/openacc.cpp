// One thread an element of A. Its neighbours overwrite the row that it needs, so all read a copy.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void doitgen(Doitgen<T> p, offload::Context& gpu) {
  const Index rows = p.rows_of_A().rows(), np = p.A.cols();
  const T* C4 = p.C4.data();
  T *A = p.A.data(), *old_A = gpu.scratch<T>(rows, np).data();
#pragma acc data copyin(C4[0 : np * np]) copy(A[0 : rows * np]) create(old_A[0 : rows * np])
  {
#pragma acc parallel loop
    for (Index at = 0; at < rows * np; at++)
      old_A[at] = A[at];
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < rows; i++)
      for (Index j = 0; j < np; j++) {
        T sum = 0;
        for (Index k = 0; k < np; k++)
          sum += old_A[i * np + k] * C4[k * np + j];
        A[i * np + j] = sum;
      }
  }
}

POLYBENCH_VARIANT(offload, doitgen);
