// Limited by arithmetic. The columns are standardised, and half of their products are one GEMM.
#include "opencl/gemm.hpp"
#include "opencl/transpose.hpp"
#include "problem.hpp"

template <class T> void correlation(Correlation<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  const opencl::Program program = gpu.program<T>();
  program.launch("standardise", {ceil_div(p.data.cols(), 16), 16, 16}, p.data);
  multiply(1, transposed(p.data), p.data, 0, p.corr, opencl::Cells::lower_triangle);
  opencl::Transposer<T>(gpu).mirror(p.corr);
  program.launch("set_diagonal", opencl::items(p.corr.rows()), p.corr);
}
POLYBENCH_VARIANT(opencl, correlation);
