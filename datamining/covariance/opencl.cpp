// Limited by arithmetic. The columns are centred, and half of their products are one GEMM.
#include "opencl/gemm.hpp"
#include "opencl/transpose.hpp"
#include "problem.hpp"

template <class T> void covariance(Covariance<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  gpu.program<T>().launch("centre", {ceil_div(p.data.cols(), 16), 16, 16}, p.data);
  multiply(1 / T(p.data.rows() - 1), transposed(p.data), p.data, 0, p.cov,
           opencl::Cells::lower_triangle);
  opencl::Transposer<T>(gpu).mirror(p.cov);
}
POLYBENCH_VARIANT(opencl, covariance);
