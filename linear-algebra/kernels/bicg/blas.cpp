#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> p, openmp::Context& cpu) {
  blas::gemv<T>(cpu, 1, p.A, p.p, 0, p.q);
  blas::gemv<T>(cpu, 1, transposed(p.A), p.r, 0, p.s);
}
POLYBENCH_VARIANT(openmp, bicg);
