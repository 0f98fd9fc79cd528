#include "openmp/blas_level3.hpp"
#include "problem.hpp"

template <class T> void symm(Symm<T> p, openmp::Context& cpu) {
  blas::symm<T>(cpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(openmp, symm);
