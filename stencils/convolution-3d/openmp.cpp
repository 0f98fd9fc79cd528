// A plain loop is limited by its 27 loads for each cell, and then by memory. Groups of rows share
// their loads; a band of rows goes through all the planes, so that the three in use stay in L2; and
// a large result is written past the cache.
#include "openmp/convolution.hpp"
#include "openmp/team.hpp"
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
  const auto team = openmp::Team::for_bytes(cpu, 2.0 * bytes);
#pragma omp parallel if (bytes > 16 << 10)
  team.share_out(ceil_div(rows - 2, band) * (planes - 2), [&](Index begin, Index end) {
    for (Index at = begin; at < end; at++) {
      const Index i = 1 + at % (planes - 2), j = 1 + at / (planes - 2) * band;
      convolution.compute(&p.A[i][j][1], &p.B[i][j][1], std::min(band, rows - 1 - j), cols - 2);
    }
    openmp::finish_copies();
  });
}
POLYBENCH_VARIANT(openmp, convolution_3d);
