// One thread a cell and one launch a sweep: the end of a launch is the barrier between sweeps. The
// data region keeps both grids on the GPU for all steps.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void sweep(const T* from, T* to, Index n) {
#pragma acc parallel loop collapse(2) present(from[0 : n * n], to[0 : n * n])
  for (Index i = 1; i < n - 1; i++)
    for (Index j = 1; j < n - 1; j++) {
      const Index at = i * n + j;
      to[at] = T(0.2) * (from[at] + from[at - 1] + from[at + 1] + from[at + n] + from[at - n]);
    }
}

template <class T> void jacobi_2d(Jacobi2d<T> p) {
  const Index n = p.A.rows();
  if (n < 3) return;
  T *A = p.A.data(), *B = p.B.data();
#pragma acc data copy(A[0 : n * n]) copyin(B[0 : n * n])
  for (Index step = 0; step < p.steps; step++) {
    sweep(A, B, n);
    sweep(B, A, n);
  }
}

POLYBENCH_VARIANT(offload, jacobi_2d);
