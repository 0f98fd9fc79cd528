#include "cuda/cublas.cuh"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p, cuda::Context& gpu) {
  cublas::gemv<T>(gpu, 1, p.A, p.y_1, 1, p.x1);
  cublas::gemv<T>(gpu, 1, transposed(p.A), p.y_2, 1, p.x2);
}
POLYBENCH_VARIANT(cuda, mvt);
