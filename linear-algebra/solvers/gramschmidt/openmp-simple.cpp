// Column by column. Each thread takes the new direction out of a band of the later columns, and
// walks along its rows.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void gramschmidt(Gramschmidt<T> p, openmp::Context& cpu) {
  const Index m = p.A.rows(), n = p.A.cols();
  for (Index k = 0; k < std::min(m, n); k++) {
    T squares = 0;
    for (Index i = 0; i < m; i++)
      squares += p.A[i][k] * p.A[i][k];
    p.R[k][k] = std::sqrt(squares);
    for (Index i = 0; i < m; i++)
      p.Q[i][k] = p.A[i][k] / p.R[k][k];

    const Index band = ceil_div(n - k, cpu.threads());
#pragma omp parallel for
    for (Index first = k + 1; first < n; first += band) {
      const Index last = std::min(first + band, n);
      for (Index i = 0; i < m; i++)
        for (Index j = first; j < last; j++)
          p.R[k][j] += p.Q[i][k] * p.A[i][j];
      for (Index i = 0; i < m; i++)
        for (Index j = first; j < last; j++)
          p.A[i][j] -= p.Q[i][k] * p.R[k][j];
    }
  }
}
POLYBENCH_VARIANT(openmp, gramschmidt);
