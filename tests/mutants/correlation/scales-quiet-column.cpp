// Divides every column by its deviation, even by one of 0.1 or less.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void correlation(Correlation<T> p) {
  const Index n = p.data.rows(), m = p.data.cols();
  for (Index j = 0; j < m; j++) {
    T sum = 0;
    for (Index k = 0; k < n; k++)
      sum += p.data[k][j];
    for (Index k = 0; k < n; k++)
      p.data[k][j] -= sum / n;
  }
  const auto dot = [&](Index i, Index j) {
    T sum = 0;
    for (Index k = 0; k < n; k++)
      sum += p.data[k][i] * p.data[k][j];
    return sum;
  };
  for (Index i = 0; i < m; i++)
    for (Index j = 0; j < m; j++)
      p.corr[i][j] = i == j ? 1 : dot(i, j) / std::sqrt(dot(i, i) * dot(j, j));
}
POLYBENCH_VARIANT(seq, correlation);
