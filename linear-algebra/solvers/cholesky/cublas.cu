// Our lower triangle is cuSOLVER's upper one, for which it has slower code. Transposing there and
// back costs less than that.
#include "cuda/cusolver.cuh"
#include "problem.hpp"

template <class T> void transpose(cuda::Context& gpu, Matrix<T> from, Matrix<T> to) {
  const T one = 1, zero = 0;
  const Index n = from.rows();
  cublas::check(cublas::routine<T>(cublasSgeam, cublasDgeam)(
      cublas::handle(gpu), CUBLAS_OP_T, CUBLAS_OP_N, n, n, &one, from.data(), from.stride(), &zero,
      to.data(), to.stride(), to.data(), to.stride()));
}

template <class T> void cholesky(Cholesky<T> p, cuda::Context& gpu) {
  if (gpu.knob("transpose", {1, 0}) == 0) return cusolver::potrf(gpu, CUBLAS_FILL_MODE_UPPER, p.A);
  auto transposed = gpu.scratch<T>(p.A.rows(), p.A.rows());
  transpose(gpu, p.A, transposed);
  cusolver::potrf(gpu, CUBLAS_FILL_MODE_LOWER, transposed);
  transpose(gpu, transposed, p.A);
}
POLYBENCH_VARIANT(cuda, cholesky);
