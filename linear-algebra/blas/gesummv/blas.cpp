#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p, openmp::Context& cpu) {
  blas::gemv<T>(cpu, p.alpha, p.A, p.x, 0, p.y);
  blas::gemv<T>(cpu, p.beta, p.B, p.x, 1, p.y);
}
POLYBENCH_VARIANT(openmp, gesummv);
