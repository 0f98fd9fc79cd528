// Limited by arithmetic: three calls of the shared GEMM.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void three_mm(ThreeMm<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  const auto E = gpu.scratch<T>(p.A.rows(), p.B.cols()), F = gpu.scratch<T>(p.C.rows(), p.D.cols());
  multiply(1, p.A, p.B, 0, E);
  multiply(1, p.C, p.D, 0, F);
  multiply(1, E, F, 0, p.G);
}
POLYBENCH_VARIANT(opencl, three_mm);
