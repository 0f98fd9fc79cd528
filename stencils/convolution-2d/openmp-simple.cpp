// Every cell is independent of the others, so threads share out the rows.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_2d(Convolution2d<T> p) {
#pragma omp parallel for
  for (Index i = 1; i < p.A.rows() - 1; i++)
    for (Index j = 1; j < p.A.cols() - 1; j++) {
      T sum = 0;
      for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
          sum += p.w[a][b] * p.A[i + a - 1][j + b - 1];
      p.B[i][j] = sum;
    }
}
POLYBENCH_VARIANT(openmp, convolution_2d);
