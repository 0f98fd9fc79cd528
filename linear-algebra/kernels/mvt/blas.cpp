#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p, openmp::Context& cpu) {
  blas::gemv<T>(cpu, 1, p.A, p.y_1, 1, p.x1);
  blas::gemv<T>(cpu, 1, transposed(p.A), p.y_2, 1, p.x2);
}
POLYBENCH_VARIANT(openmp, mvt);
