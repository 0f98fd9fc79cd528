// Limited by arithmetic. Two products of the shared GEMM core; the second
// finds the intermediate in L2 if it fits.
#include "cuda/gemm.cuh"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows(), p.B.cols());
  cuda::multiply(gpu, cuda::Product<T>{p.A, p.B, {p.alpha, 0, tmp}});
  cuda::multiply(gpu, cuda::Product<T>{tmp, p.C, {1, p.beta, p.D}});
}
POLYBENCH_VARIANT(cuda, two_mm);
