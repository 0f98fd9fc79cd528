// A plain loop is limited by its 27 loads for each cell, and then by memory. Groups of rows share
// their loads; a band of rows goes through all the planes, so that the three in use stay in L2; and
// a large result is written past the cache.
#include "openmp/convolution.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_3d(Convolution3d<T> p, openmp::Context& cpu) {
  const Index planes = p.A.planes(), rows = p.A.rows(), cols = p.A.cols(),
              bytes = p.A.size() * sizeof(T);
  if (planes < 3 || rows < 3 || cols < 3) return;
  const openmp::Convolution<T, 3> convolution{p.w.data(), cols, rows * cols,
                                              is_past_cache(cpu, bytes)};
  const Index fitting = ceil_div(openmp::cache_bytes(2) / 8, cols * sizeof(T));
  const Index band =
      round_up(ceil_div(rows - 2, ceil_div(rows - 2, fitting)), convolution.rows_at_once);
#pragma omp parallel if (bytes > 16 << 10)
  {
#pragma omp for collapse(2) schedule(static) nowait
    for (Index j = 1; j < rows - 1; j += band)
      for (Index i = 1; i < planes - 1; i++)
        convolution.compute(&p.A[i][j][1], &p.B[i][j][1], std::min(band, rows - 1 - j), cols - 2);
    openmp::finish_copies();
  }
}
POLYBENCH_VARIANT(openmp, convolution_3d);
