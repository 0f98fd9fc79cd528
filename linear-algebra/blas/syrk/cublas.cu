#include "cuda/cublas_level3.cuh"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, cuda::Context& gpu) {
  cublas::syrk<T>(gpu, p.alpha, p.A, p.beta, p.C);
}
POLYBENCH_VARIANT(cuda, syrk);
