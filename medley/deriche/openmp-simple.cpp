// Each line is a recurrence of its own, so threads share out the rows, and then the columns.
#include "filter.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void deriche(Deriche<T> p, openmp::Context& cpu) {
  const Index w = p.imgIn.rows(), h = p.imgIn.cols();
  const Filter<T> filter(p.alpha);
  auto rows_done = cpu.scratch<T>(w, h);
#pragma omp parallel for
  for (Index i = 0; i < w; i++)
    filter.apply(p.imgIn[i], rows_done[i], h, 1);
#pragma omp parallel for
  for (Index j = 0; j < h; j++)
    filter.apply(&rows_done[0][j], &p.imgOut[0][j], w, h);
}
POLYBENCH_VARIANT(openmp, deriche);
