#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p, cuda::Context& gpu) {
  cublas::gemv<T>(gpu, p.alpha, p.A, p.x, 0, p.y);
  cublas::gemv<T>(gpu, p.beta, p.B, p.x, 1, p.y);
}
POLYBENCH_VARIANT(cuda, gesummv);
