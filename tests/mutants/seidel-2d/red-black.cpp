// Visits the cells in the two colours of a chessboard, not in row-major order.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void seidel_2d(Seidel2d<T> p) {
  const Matrix<T> A = p.A;
  for (Index step = 0; step < p.steps; step++)
    for (int colour = 0; colour < 2; colour++)
      for (Index i = 1; i < A.rows() - 1; i++)
        for (Index j = 1 + (i + colour) % 2; j < A.cols() - 1; j += 2)
          A[i][j] = (A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1] + A[i][j - 1] + A[i][j] +
                     A[i][j + 1] + A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1]) /
                    9;
}
POLYBENCH_VARIANT(seq, seidel_2d);
