// Limited by memory: two passes over A, both along its rows.
#include "opencl/products.hpp"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p, opencl::Context& gpu) {
  const opencl::Products<T> products(gpu);
  products.row_dots(1, p.A, p.y_1, 1, p.x1);
  products.column_dots(1, p.A, p.y_2, 1, p.x2);
}
POLYBENCH_VARIANT(opencl, mvt);
