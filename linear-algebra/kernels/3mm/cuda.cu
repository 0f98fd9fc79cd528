// Limited by arithmetic. Three products of the shared GEMM core, each with a tiling for its own
// shape.
#include "cuda/gemm.cuh"
#include "problem.hpp"

template <class T> void three_mm(ThreeMm<T> p, cuda::Context& gpu) {
  auto E = gpu.scratch<T>(p.A.rows(), p.B.cols());
  auto F = gpu.scratch<T>(p.C.rows(), p.D.cols());
  cuda::multiply(gpu, cuda::Product<T>{p.A, p.B, {1, 0, E}});
  cuda::multiply(gpu, cuda::Product<T>{p.C, p.D, {1, 0, F}});
  cuda::multiply(gpu, cuda::Product<T>{E, F, {1, 0, p.G}});
}
POLYBENCH_VARIANT(cuda, three_mm);
