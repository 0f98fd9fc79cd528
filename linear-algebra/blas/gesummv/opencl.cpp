// Limited by memory: one pass over each matrix.
#include "opencl/products.hpp"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p, opencl::Context& gpu) {
  const opencl::Products<T> products(gpu);
  products.row_dots(p.alpha, p.A, p.x, 0, p.y);
  products.row_dots(p.beta, p.B, p.x, 1, p.y);
}
POLYBENCH_VARIANT(opencl, gesummv);
