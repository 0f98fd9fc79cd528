// Limited by memory: there are two multiplications for each element of A. Both products come from
// one pass over it.
#include "cuda/both_products.cuh"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p, cuda::Context& gpu) {
  cuda::add_both_products(gpu, p.A, p.y_1, p.y_2, p.x1, p.x2);
}
POLYBENCH_VARIANT(cuda, mvt);
