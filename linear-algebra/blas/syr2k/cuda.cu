// Limited by arithmetic. ABᵀ + BAᵀ is one product of twice the depth, [A B]·[B A]ᵀ, so each tile of
// the lower triangle is summed in one go and C is read and written once.
#include "cuda/gemm.cuh"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p, cuda::Context& gpu) {
  const cuda::ScaledOutput<T> output{
      .alpha = p.alpha, .beta = p.beta, .C = p.C, .lower_only = true};
  cuda::multiply(gpu, cuda::SymmetrisedProduct<T>{{p.A, p.B, output}});
}
POLYBENCH_VARIANT(cuda, syr2k);
