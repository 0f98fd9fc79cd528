#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void atax(Atax<T> p, openmp::Context& cpu) {
  auto tmp = cpu.scratch<T>(p.A.rows());
  blas::gemv<T>(cpu, 1, p.A, p.x, 0, tmp);
  blas::gemv<T>(cpu, 1, transposed(p.A), tmp, 0, p.y);
}
POLYBENCH_VARIANT(openmp, atax);
