// Limited by arithmetic. The shared GEMM leaves out the tiles above the diagonal.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  multiply(p.alpha, p.A, transposed(p.A), p.beta, p.C, opencl::Cells::lower_triangle);
}
POLYBENCH_VARIANT(opencl, syrk);
