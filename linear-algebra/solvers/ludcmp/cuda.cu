// Three chains limit it: through the pivots, and through x for each triangle. Each is one launch,
// whose blocks wait only for what they read.
#include "cuda/factor.cuh"
#include "cuda/triangular_solve.cuh"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p, cuda::Context& gpu) {
  using cuda::Diagonal, cuda::Triangle;
  cuda::lu(gpu, p.A);
  cuda::triangular_solve<Triangle::lower, T>(gpu, p.A, Diagonal::unit, p.b, p.x);
  cuda::triangular_solve<Triangle::upper, T>(gpu, p.A, Diagonal::stored, p.x, p.x);
}
POLYBENCH_VARIANT(cuda, ludcmp);
