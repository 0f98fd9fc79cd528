#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, openmp::Context& cpu) {
  auto tmp = cpu.scratch<T>(p.A.rows(), p.B.cols());
  blas::gemm<T>(cpu, p.alpha, p.A, p.B, 0, tmp);
  blas::gemm<T>(cpu, 1, tmp, p.C, p.beta, p.D);
}
POLYBENCH_VARIANT(openmp, two_mm);
