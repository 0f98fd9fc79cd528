// Limited by arithmetic. The shared GEMM core does all of it, and adds βC as it stores each tile.
#include "cuda/gemm.cuh"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p, cuda::Context& gpu) {
  cuda::multiply(gpu, cuda::Product<T>{p.A, p.B, {p.alpha, p.beta, p.C}});
}
POLYBENCH_VARIANT(cuda, gemm);
