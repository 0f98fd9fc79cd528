#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p, cuda::Context& gpu) {
  const Index n = p.L.rows();
  cuda::check(cudaMemcpyAsync(p.x.data(), p.b.data(), n * sizeof(T), cudaMemcpyDeviceToDevice));
  // To column-major cuBLAS, L is the transpose of an upper triangle.
  cublas::check(cublas::routine<T>(cublasStrsv, cublasDtrsv)(
      cublas::handle(gpu), CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, n, p.L.data(),
      p.L.stride(), p.x.data(), 1));
}
POLYBENCH_VARIANT(cuda, trisolv);
