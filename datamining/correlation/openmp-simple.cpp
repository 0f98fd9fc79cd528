// Each column is standardised into a row of Z, so that an element of corr is the dot product of two
// rows. The rows of a triangle differ in length, so threads take them one at a time.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void correlation(Correlation<T> p, openmp::Context& cpu) {
  const Index n = p.data.rows(), m = p.data.cols();
  auto Z = cpu.scratch<T>(m, n);

#pragma omp parallel for
  for (Index j = 0; j < m; j++) {
    T sum = 0, squares = 0;
    for (Index k = 0; k < n; k++)
      sum += p.data[k][j];
    const T mean = sum / n;
    for (Index k = 0; k < n; k++) {
      Z[j][k] = p.data[k][j] - mean;
      squares += Z[j][k] * Z[j][k];
    }
    const T weight = column_weight(squares, n);
    for (Index k = 0; k < n; k++)
      Z[j][k] *= weight;
  }

#pragma omp parallel for schedule(dynamic)
  for (Index i = 0; i < m; i++) {
    for (Index j = 0; j < i; j++) {
      T sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index k = 0; k < n; k++)
        sum += Z[i][k] * Z[j][k];
      p.corr[i][j] = p.corr[j][i] = sum;
    }
    p.corr[i][i] = 1;
  }
}
POLYBENCH_VARIANT(openmp, correlation);
