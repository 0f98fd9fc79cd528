// Limited by arithmetic. The shared GEMM core forms only the tiles that touch the lower triangle,
// and its plan spreads them evenly over the SMs.
#include "cuda/gemm.cuh"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, cuda::Context& gpu) {
  const cuda::ScaledOutput<T> output{
      .alpha = p.alpha, .beta = p.beta, .C = p.C, .lower_only = true};
  cuda::multiply(gpu, cuda::Product<T, false, true>{p.A, p.A, output});
}
POLYBENCH_VARIANT(cuda, syrk);
