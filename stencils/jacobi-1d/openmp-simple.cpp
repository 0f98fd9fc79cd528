// Threads share out the cells of each sweep, and wait for one another at its end.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void sweep(Vector<T> from, Vector<T> to) {
#pragma omp for
  for (Index i = 1; i < from.size() - 1; i++)
    to[i] = T(0.33333) * (from[i - 1] + from[i] + from[i + 1]);
}

template <class T> void jacobi_1d(Jacobi1d<T> p) {
#pragma omp parallel
  for (Index step = 0; step < p.steps; step++) {
    sweep(p.A, p.B);
    sweep(p.B, p.A);
  }
}
POLYBENCH_VARIANT(openmp, jacobi_1d);
