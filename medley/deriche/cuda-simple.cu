// One thread filters a column, so a warp reads neighbouring cells. The rows are filtered as the
// columns of the transpose.
#include "cuda/variant.cuh"
#include "filter.hpp"
#include "problem.hpp"
#include "stencils/adi/transpose.cuh"

template <class T> __global__ void filter_columns(Filter<T> filter, Matrix<T> from, Matrix<T> to) {
  const Index j = cuda::global_x();
  if (j < from.cols()) filter.apply(&from[0][j], &to[0][j], from.rows(), from.cols());
}

template <class T> void deriche(Deriche<T> p, cuda::Context& gpu) {
  const Index w = p.imgIn.rows(), h = p.imgIn.cols();
  const Filter<T> filter(p.alpha);
  auto turned = gpu.scratch<T>(h, w), filtered = gpu.scratch<T>(h, w),
       rows_done = gpu.scratch<T>(w, h);
  cuda::transpose(p.imgIn, turned);
  filter_columns<<<cuda::blocks(w, 32), 32>>>(filter, turned, filtered);
  cuda::transpose(filtered, rows_done);
  filter_columns<<<cuda::blocks(h, 32), 32>>>(filter, rows_done, p.imgOut);
}
POLYBENCH_VARIANT(cuda, deriche);
