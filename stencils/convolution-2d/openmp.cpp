// Memory is the limit. Threads share out groups of rows, whose loads serve the whole group, and a
// large result is written past the cache.
#include "openmp/convolution.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_2d(Convolution2d<T> p, openmp::Context& cpu) {
  const Index rows = p.A.rows(), cols = p.A.cols(), bytes = p.A.size() * sizeof(T);
  if (rows < 3 || cols < 3) return;
  const openmp::Convolution<T, 1> convolution{p.w.data(), cols, 0, is_past_cache(cpu, bytes)};
  constexpr Index group = convolution.rows_at_once;
#pragma omp parallel if (bytes > 16 << 10)
  {
#pragma omp for schedule(static) nowait
    for (Index i = 1; i < rows - 1; i += group)
      convolution.compute(&p.A[i][1], &p.B[i][1], std::min(group, rows - 1 - i), cols - 2);
    openmp::finish_copies();
  }
}
POLYBENCH_VARIANT(openmp, convolution_2d);
