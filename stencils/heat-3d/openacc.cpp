// One thread a cell and one launch a sweep: the end of a launch is the barrier between sweeps. The
// data region keeps both grids on the GPU for all steps.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void sweep(const T* from, T* to, Index n) {
#pragma acc parallel loop collapse(3) present(from[0 : n * n * n], to[0 : n * n * n])
  for (Index i = 1; i < n - 1; i++)
    for (Index j = 1; j < n - 1; j++)
      for (Index k = 1; k < n - 1; k++) {
        const Index at = (i * n + j) * n + k;
        to[at] = T(0.125) * (from[at + n * n] - 2 * from[at] + from[at - n * n]) +
                 T(0.125) * (from[at + n] - 2 * from[at] + from[at - n]) +
                 T(0.125) * (from[at + 1] - 2 * from[at] + from[at - 1]) + from[at];
      }
}

template <class T> void heat_3d(Heat3d<T> p) {
  const Index n = p.A.rows();
  if (n < 3) return;
  T *A = p.A.data(), *B = p.B.data();
#pragma acc data copy(A[0 : n * n * n]) copyin(B[0 : n * n * n])
  for (Index step = 0; step < p.steps; step++) {
    sweep(A, B, n);
    sweep(B, A, n);
  }
}

POLYBENCH_VARIANT(offload, heat_3d);
