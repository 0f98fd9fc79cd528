// Memory is the limit. Threads share out groups of rows, whose loads serve the whole group, and a
// large result is written past the cache.
#include "openmp/convolution.hpp"
#include "openmp/team.hpp"
#include "problem.hpp"

template <class T> void convolution_2d(Convolution2d<T> p, openmp::Context& cpu) {
  const Index rows = p.A.rows(), cols = p.A.cols(), bytes = p.A.size() * sizeof(T);
  if (rows < 3 || cols < 3) return;
  const openmp::Convolution<T, 1> convolution{p.w.data(), cols, 0, is_past_cache(cpu, bytes)};
  const auto team = openmp::Team::for_bytes(cpu, 2.0 * bytes);
  // A thread with few rows must not wait for one with a whole group more.
  const Index group = team.helps() ? convolution.rows_at_once : 1;
#pragma omp parallel if (bytes > 16 << 10)
  team.share_out(ceil_div(rows - 2, group), [&](Index begin, Index end) {
    const Index top = 1 + begin * group, bottom = std::min(1 + end * group, rows - 1);
    convolution.compute(&p.A[top][1], &p.B[top][1], bottom - top, cols - 2);
    openmp::finish_copies();
  });
}
POLYBENCH_VARIANT(openmp, convolution_2d);
