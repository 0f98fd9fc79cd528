// Out of place, where cuBLAS can work on all of the result at once, and then a copy back.
#include "cuda/cublas_level3.cuh"
#include "problem.hpp"

template <class T> void trmm(Trmm<T> p, cuda::Context& gpu) {
  auto product = gpu.scratch<T>(p.B.rows(), p.B.cols());
  cublas::unit_trmm<T>(gpu, p.alpha, transposed(p.A), p.B, product);
  cuda::check(
      cudaMemcpyAsync(p.B.data(), product.data(), p.B.size() * sizeof(T), cudaMemcpyDefault));
}
POLYBENCH_VARIANT(cuda, trmm);
