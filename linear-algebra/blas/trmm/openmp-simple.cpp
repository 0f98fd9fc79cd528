// A row of B needs the old values of the rows below it, so threads read those from a copy. The top
// rows have the most work, so threads take rows one at a time.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void trmm(Trmm<T> p, openmp::Context& cpu) {
  const Index m = p.B.rows(), n = p.B.cols();
  auto old_B = cpu.scratch<T>(m, n);

#pragma omp parallel for
  for (Index i = 0; i < m; i++)
    std::copy_n(p.B[i], n, old_B[i]);

#pragma omp parallel for schedule(dynamic)
  for (Index i = 0; i < m; i++) {
    for (Index k = i + 1; k < m; k++) {
      const T a = p.A[k][i];
      for (Index j = 0; j < n; j++)
        p.B[i][j] += a * old_B[k][j];
    }
    for (Index j = 0; j < n; j++)
      p.B[i][j] *= p.alpha;
  }
}
POLYBENCH_VARIANT(openmp, trmm);
