// Three products, one after another. In each, threads share out the rows of the result.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void multiply(Matrix<const T> X, Matrix<const T> Y, Matrix<T> Z) {
#pragma omp parallel for
  for (Index i = 0; i < Z.rows(); i++) {
    for (Index j = 0; j < Z.cols(); j++)
      Z[i][j] = 0;
    for (Index k = 0; k < X.cols(); k++) {
      const T x = X[i][k];
      for (Index j = 0; j < Z.cols(); j++)
        Z[i][j] += x * Y[k][j];
    }
  }
}

template <class T> void three_mm(ThreeMm<T> p, openmp::Context& cpu) {
  auto E = cpu.scratch<T>(p.A.rows(), p.B.cols());
  auto F = cpu.scratch<T>(p.C.rows(), p.D.cols());
  multiply<T>(p.A, p.B, E);
  multiply<T>(p.C, p.D, F);
  multiply<T>(E, F, p.G);
}
POLYBENCH_VARIANT(openmp, three_mm);
