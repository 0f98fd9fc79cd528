// Limited by latency, since each x[i] needs all before it. Blocks hand bands of x to each other
// within one launch, and do everything else while they wait.
#include "cuda/triangular_solve.cuh"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p, cuda::Context& gpu) {
  cuda::triangular_solve<cuda::Triangle::lower>(gpu, p.L, cuda::Diagonal::stored, p.b, p.x);
}
POLYBENCH_VARIANT(cuda, trisolv);
