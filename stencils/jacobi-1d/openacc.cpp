// One thread a cell and one launch a sweep: the end of a launch is the barrier between sweeps. The
// data region keeps both grids on the GPU for all steps.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void sweep(const T* from, T* to, Index n) {
#pragma acc parallel loop present(from[0 : n], to[0 : n])
  for (Index i = 1; i < n - 1; i++)
    to[i] = T(0.33333) * (from[i - 1] + from[i] + from[i + 1]);
}

template <class T> void jacobi_1d(Jacobi1d<T> p) {
  const Index n = p.A.size();
  if (n < 3) return;
  T *A = p.A.data(), *B = p.B.data();
#pragma acc data copy(A[0 : n]) copyin(B[0 : n])
  for (Index step = 0; step < p.steps; step++) {
    sweep(A, B, n);
    sweep(B, A, n);
  }
}

POLYBENCH_VARIANT(offload, jacobi_1d);
