// One thread a cell and one launch a sweep: the end of a launch is the barrier between sweeps.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void sweep(Vector<T> from, Vector<T> to) {
  const Index i = cuda::global_x();
  if (i < 1 || i >= from.size() - 1) return;
  to[i] = T(0.33333) * (from[i - 1] + from[i] + from[i + 1]);
}

template <class T> void jacobi_1d(Jacobi1d<T> p) {
  const unsigned blocks = cuda::blocks(p.A.size(), 256);
  for (Index step = 0; step < p.steps; step++) {
    sweep<<<blocks, 256>>>(p.A, p.B);
    sweep<<<blocks, 256>>>(p.B, p.A);
  }
}
POLYBENCH_VARIANT(cuda, jacobi_1d);
