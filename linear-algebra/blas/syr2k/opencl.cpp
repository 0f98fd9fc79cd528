// Limited by arithmetic. The shared GEMM leaves out the tiles above the diagonal.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  multiply(p.alpha, p.A, transposed(p.B), p.beta, p.C, opencl::Cells::lower_triangle);
  multiply(p.alpha, p.B, transposed(p.A), 1, p.C, opencl::Cells::lower_triangle);
}
POLYBENCH_VARIANT(opencl, syr2k);
