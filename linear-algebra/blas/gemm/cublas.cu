#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p, cuda::Context& gpu) {
  cublas::gemm<T>(gpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(cuda, gemm);
