// Limited by arithmetic. The shared GEMM keeps tiles in local memory and sums in registers.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  multiply(p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(opencl, gemm);
