#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p, openmp::Context& cpu) {
  blas::gemm<T>(cpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(openmp, gemm);
