#include "cuda/cublas_level3.cuh"
#include "problem.hpp"

template <class T> void symm(Symm<T> p, cuda::Context& gpu) {
  cublas::symm<T>(gpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(cuda, symm);
