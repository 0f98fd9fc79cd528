#include "openmp/blas_level3.hpp"
#include "problem.hpp"

template <class T> void trmm(Trmm<T> p, openmp::Context& cpu) {
  blas::unit_trmm<T>(cpu, p.alpha, transposed(p.A), p.B);
}
POLYBENCH_VARIANT(openmp, trmm);
