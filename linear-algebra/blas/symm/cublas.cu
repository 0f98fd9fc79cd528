// Writing out A and calling gemm is a third quicker than cuBLAS's own symm at LARGE.
#include "cuda/cublas_level3.cuh"
#include "cuda/symmetric.cuh"
#include "problem.hpp"

template <class T> void symm(Symm<T> p, cuda::Context& gpu) {
  if (gpu.knob("as_gemm", {1, 0}) == 1)
    return cublas::gemm<T>(gpu, p.alpha, cuda::written_out(gpu, p.A), p.B, p.beta, p.C);
  cublas::symm<T>(gpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(cuda, symm);
