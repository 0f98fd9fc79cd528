// One thread a cell. Both electric fields read only hz, so a step needs two loop nests. The fields
// stay on the GPU for all steps.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void fdtd_2d(Fdtd2d<T> p) {
  const Index steps = p.fict.size(), nx = p.hz.rows(), ny = p.hz.cols();
  const T* fict = p.fict.data();
  T *ex = p.ex.data(), *ey = p.ey.data(), *hz = p.hz.data();
#pragma omp target data map(to : fict[0 : steps]) \
    map(tofrom : ex[0 : nx * ny], ey[0 : nx * ny], hz[0 : nx * ny])
  for (Index step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < nx * ny; cell++) {
      const Index i = cell / ny, j = cell % ny;
      const Index at = i * ny + j;
      ey[at] = i == 0 ? fict[step] : ey[at] - T(0.5) * (hz[at] - hz[at - ny]);
      if (j >= 1) ex[at] -= T(0.5) * (hz[at] - hz[at - 1]);
    }
#pragma omp target teams distribute parallel for collapse(2)
    for (Index i = 0; i < nx - 1; i++)
      for (Index j = 0; j < ny - 1; j++) {
        const Index at = i * ny + j;
        hz[at] -= T(0.7) * (ex[at + 1] - ex[at] + ey[at + ny] - ey[at]);
      }
  }
}

POLYBENCH_VARIANT(offload, fdtd_2d);
