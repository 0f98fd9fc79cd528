#include "openmp/blas_level3.hpp"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p, openmp::Context& cpu) {
  blas::syr2k<T>(cpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(openmp, syr2k);
