// Limited by arithmetic: two calls of the shared GEMM.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  const auto product = gpu.scratch<T>(p.A.rows(), p.B.cols());
  multiply(p.alpha, p.A, p.B, 0, product);
  multiply(1, product, p.C, p.beta, p.D);
}
POLYBENCH_VARIANT(opencl, two_mm);
