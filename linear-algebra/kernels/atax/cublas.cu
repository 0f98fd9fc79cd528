#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows());
  cublas::gemv<T>(gpu, 1, p.A, p.x, 0, tmp);
  cublas::gemv<T>(gpu, 1, transposed(p.A), tmp, 0, p.y);
}
POLYBENCH_VARIANT(cuda, atax);
