// Limited by arithmetic. Writing out both halves of A costs one short pass, and then the shared
// GEMM core runs at full speed with no thought of the diagonal.
#include "cuda/gemm.cuh"
#include "cuda/symmetric.cuh"
#include "problem.hpp"

template <class T> void symm(Symm<T> p, cuda::Context& gpu) {
  // A is its own transpose, and the core copies a transposed A more cheaply.
  const Matrix<T> A = cuda::written_out(gpu, p.A);
  cuda::multiply(gpu, cuda::Product<T, true>{A, p.B, {p.alpha, p.beta, p.C}});
}
POLYBENCH_VARIANT(cuda, symm);
