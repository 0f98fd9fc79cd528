// Limited by the chain of blocks on the diagonal. The rest is the shared GEMM.
#include "opencl/factor.hpp"
#include "problem.hpp"

template <class T> void lu(Lu<T> p, opencl::Context& gpu) {
  opencl::factor(gpu, p.A, opencl::Method::lu);
}
POLYBENCH_VARIANT(opencl, lu);
