// All rows of A in one gemm, which cannot work in place.
#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void doitgen(Doitgen<T> p, cuda::Context& gpu) {
  const Matrix<T> A = p.rows_of_A();
  if (A.rows() > std::numeric_limits<int>::max()) gpu.skip("NR·NQ does not fit cuBLAS's int");
  auto product = gpu.scratch<T>(A.rows(), A.cols());
  cublas::gemm<T>(gpu, 1, A, p.C4, 0, product);
  cuda::check(cudaMemcpyAsync(A.data(), product.data(), A.size() * sizeof(T), cudaMemcpyDefault));
}
POLYBENCH_VARIANT(cuda, doitgen);
