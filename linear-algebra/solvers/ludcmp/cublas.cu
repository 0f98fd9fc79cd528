#include "cuda/cusolver.cuh"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p, cuda::Context& gpu) {
  const Index n = p.A.rows();
  cusolver::lu(gpu, p.A);
  cuda::check(cudaMemcpyAsync(p.x.data(), p.b.data(), n * sizeof(T), cudaMemcpyDeviceToDevice));
  // To cuBLAS, L is the transpose of an upper triangle and U that of a lower one.
  const auto solve = [&](cublasFillMode_t triangle, cublasDiagType_t diagonal) {
    cublas::check(cublas::routine<T>(cublasStrsv, cublasDtrsv)(
        cublas::handle(gpu), triangle, CUBLAS_OP_T, diagonal, n, p.A.data(), n, p.x.data(), 1));
  };
  solve(CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_UNIT);
  solve(CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_NON_UNIT);
}
POLYBENCH_VARIANT(cuda, ludcmp);
