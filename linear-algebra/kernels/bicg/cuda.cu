// Limited by memory: there are two multiplications for each element of A. Both products come from
// one pass over it.
#include "cuda/both_products.cuh"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> p, cuda::Context& gpu) {
  cuda::add_both_products(gpu, p.A, p.p, p.r, p.q, p.s, {gpu, p.q, p.s});
}
POLYBENCH_VARIANT(cuda, bicg);
