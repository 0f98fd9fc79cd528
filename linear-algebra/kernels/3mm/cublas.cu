#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void three_mm(ThreeMm<T> p, cuda::Context& gpu) {
  auto E = gpu.scratch<T>(p.A.rows(), p.B.cols());
  auto F = gpu.scratch<T>(p.C.rows(), p.D.cols());
  cublas::gemm<T>(gpu, 1, p.A, p.B, 0, E);
  cublas::gemm<T>(gpu, 1, p.C, p.D, 0, F);
  cublas::gemm<T>(gpu, 1, E, F, 0, p.G);
}
POLYBENCH_VARIANT(cuda, three_mm);
