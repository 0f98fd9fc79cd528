#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void three_mm(ThreeMm<T> p, openmp::Context& cpu) {
  auto E = cpu.scratch<T>(p.A.rows(), p.B.cols());
  auto F = cpu.scratch<T>(p.C.rows(), p.D.cols());
  blas::gemm<T>(cpu, 1, p.A, p.B, 0, E);
  blas::gemm<T>(cpu, 1, p.C, p.D, 0, F);
  blas::gemm<T>(cpu, 1, E, F, 0, p.G);
}
POLYBENCH_VARIANT(openmp, three_mm);
