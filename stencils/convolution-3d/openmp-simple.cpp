// Every cell is independent of the others, so threads share out the rows.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_3d(Convolution3d<T> p) {
#pragma omp parallel for collapse(2)
  for (Index i = 1; i < p.A.planes() - 1; i++)
    for (Index j = 1; j < p.A.rows() - 1; j++)
      for (Index k = 1; k < p.A.cols() - 1; k++) {
        T sum = 0;
        for (int a = 0; a < 3; a++)
          for (int b = 0; b < 3; b++)
            for (int c = 0; c < 3; c++)
              sum += p.w[a][b][c] * p.A[i + a - 1][j + b - 1][k + c - 1];
        p.B[i][j][k] = sum;
      }
}
POLYBENCH_VARIANT(openmp, convolution_3d);
