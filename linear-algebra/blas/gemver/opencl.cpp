// Limited by memory: three passes over A, all along its rows.
#include "opencl/products.hpp"
#include "problem.hpp"

template <class T> void gemver(Gemver<T> p, opencl::Context& gpu) {
  const opencl::Products<T> products(gpu);
  gpu.program<T>().launch("update", opencl::tiles(p.A.rows(), p.A.cols()), p.A, p.u1, p.v1, p.u2,
                          p.v2, p.x, p.z);
  products.column_dots(p.beta, p.A, p.y, 1, p.x);
  products.row_dots(p.alpha, p.A, p.x, 1, p.w);
}
POLYBENCH_VARIANT(opencl, gemver);
