// Threads share out the rows of each sweep, and wait for one another at its end.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void sweep(Cube<T> from, Cube<T> to) {
  const Index n = from.rows();
#pragma omp for collapse(2)
  for (Index i = 1; i < n - 1; i++)
    for (Index j = 1; j < n - 1; j++)
      for (Index k = 1; k < n - 1; k++)
        to[i][j][k] = T(0.125) * (from[i + 1][j][k] - 2 * from[i][j][k] + from[i - 1][j][k]) +
                      T(0.125) * (from[i][j + 1][k] - 2 * from[i][j][k] + from[i][j - 1][k]) +
                      T(0.125) * (from[i][j][k + 1] - 2 * from[i][j][k] + from[i][j][k - 1]) +
                      from[i][j][k];
}

template <class T> void heat_3d(Heat3d<T> p) {
#pragma omp parallel
  for (Index step = 0; step < p.steps; step++) {
    sweep(p.A, p.B);
    sweep(p.B, p.A);
  }
}
POLYBENCH_VARIANT(openmp, heat_3d);
