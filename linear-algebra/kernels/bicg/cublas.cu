#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> p, cuda::Context& gpu) {
  cublas::gemv<T>(gpu, 1, p.A, p.p, 0, p.q);
  cublas::gemv<T>(gpu, 1, transposed(p.A), p.r, 0, p.s);
}
POLYBENCH_VARIANT(cuda, bicg);
