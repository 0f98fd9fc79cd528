// Row i of step t needs row i − 1 of the same step and row i + 1 of the step before. So the rows
// with equal 2t + i form a wave, and threads share out each wave.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void relax_row(Matrix<T> A, Index i) {
  for (Index j = 1; j < A.cols() - 1; j++)
    A[i][j] = (A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1] + A[i][j - 1] + A[i][j] +
               A[i][j + 1] + A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1]) /
              9;
}

template <class T> void seidel_2d(Seidel2d<T> p) {
  const Index inner = p.A.rows() - 2;
#pragma omp parallel
  for (Index wave = 0; wave < 2 * (p.steps - 1) + inner; wave++) {
    const Index first = std::max<Index>(0, ceil_div(wave - inner + 1, 2));
    const Index last = std::min(p.steps - 1, wave / 2);
#pragma omp for
    for (Index step = first; step <= last; step++)
      relax_row(p.A, 1 + wave - 2 * step);
  }
}
POLYBENCH_VARIANT(openmp, seidel_2d);
