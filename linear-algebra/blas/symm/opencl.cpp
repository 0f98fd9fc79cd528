// Limited by arithmetic. Filling in the other half of A costs little beside the GEMM.
#include "opencl/gemm.hpp"
#include "opencl/transpose.hpp"
#include "problem.hpp"

template <class T> void symm(Symm<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  const auto whole = gpu.scratch<T>(p.A.rows(), p.A.cols());
  gpu.copy(p.A, whole);
  opencl::Transposer<T>(gpu).mirror(whole);
  multiply(p.alpha, whole, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(opencl, symm);
