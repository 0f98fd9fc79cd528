#include "cuda/cublas_level3.cuh"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p, cuda::Context& gpu) {
  cublas::syr2k<T>(gpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(cuda, syr2k);
