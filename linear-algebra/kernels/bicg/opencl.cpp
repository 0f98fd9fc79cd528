// Limited by memory: two passes over A, both along its rows.
#include "opencl/products.hpp"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> p, opencl::Context& gpu) {
  const opencl::Products<T> products(gpu);
  products.row_dots(1, p.A, p.p, 0, p.q);
  products.column_dots(1, p.A, p.r, 0, p.s);
}
POLYBENCH_VARIANT(opencl, bicg);
