#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows(), p.B.cols());
  cublas::gemm<T>(gpu, p.alpha, p.A, p.B, 0, tmp);
  cublas::gemm<T>(gpu, 1, tmp, p.C, p.beta, p.D);
}
POLYBENCH_VARIANT(cuda, two_mm);
