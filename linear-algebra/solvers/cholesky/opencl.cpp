// Limited by the chain of blocks on the diagonal. The rest is the shared GEMM.
#include "opencl/factor.hpp"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p, opencl::Context& gpu) {
  opencl::factor(gpu, p.A, opencl::Method::cholesky);
}
POLYBENCH_VARIANT(opencl, cholesky);
