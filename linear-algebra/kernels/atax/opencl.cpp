// Limited by memory: two passes over A, both along its rows.
#include "opencl/products.hpp"
#include "problem.hpp"

template <class T> void atax(Atax<T> p, opencl::Context& gpu) {
  const opencl::Products<T> products(gpu);
  const auto Ax = gpu.scratch<T>(p.A.rows());
  products.row_dots(1, p.A, p.x, 0, Ax);
  products.column_dots(1, p.A, Ax, 0, p.y);
}
POLYBENCH_VARIANT(opencl, atax);
