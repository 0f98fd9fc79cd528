// Threads share out the rows. Both electric fields read only hz, so a step needs two barriers.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void fdtd_2d(Fdtd2d<T> p) {
  const Index nx = p.hz.rows(), ny = p.hz.cols();
#pragma omp parallel
  for (Index step = 0; step < p.fict.size(); step++) {
#pragma omp for
    for (Index i = 0; i < nx; i++) {
      for (Index j = 0; j < ny; j++)
        p.ey[i][j] = i == 0 ? p.fict[step] : p.ey[i][j] - T(0.5) * (p.hz[i][j] - p.hz[i - 1][j]);
      for (Index j = 1; j < ny; j++)
        p.ex[i][j] -= T(0.5) * (p.hz[i][j] - p.hz[i][j - 1]);
    }
#pragma omp for
    for (Index i = 0; i < nx - 1; i++)
      for (Index j = 0; j < ny - 1; j++)
        p.hz[i][j] -= T(0.7) * (p.ex[i][j + 1] - p.ex[i][j] + p.ey[i + 1][j] - p.ey[i][j]);
  }
}
POLYBENCH_VARIANT(openmp, fdtd_2d);
