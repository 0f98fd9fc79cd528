// One thread standardises each column, then one thread takes each pair of columns. In both loops,
// neighbouring threads read neighbouring elements of a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void correlation(Correlation<T> p) {
  const Index n = p.data.rows(), m = p.data.cols();
  T *data = p.data.data(), *corr = p.corr.data();
#pragma omp target data map(to : data[0 : n * m]) map(from : corr[0 : m * m])
  {
#pragma omp target teams distribute parallel for simd
    for (Index j = 0; j < m; j++) {
      T sum = 0, squares = 0;
      for (Index k = 0; k < n; k++)
        sum += data[k * m + j];
      const T mean = sum / n;
      for (Index k = 0; k < n; k++)
        squares += (data[k * m + j] - mean) * (data[k * m + j] - mean);
      const T weight = column_weight(squares, n);
      for (Index k = 0; k < n; k++)
        data[k * m + j] = (data[k * m + j] - mean) * weight;
    }
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < m * m; cell++) {
      const Index i = cell / m, j = cell % m;
      if (j <= i) {
        T sum = 0;
        for (Index k = 0; k < n; k++)
          sum += data[k * m + i] * data[k * m + j];
        corr[i * m + j] = corr[j * m + i] = i == j ? 1 : sum;
      }
    }
  }
}

POLYBENCH_VARIANT(offload, correlation);
