// A row of D needs only the same row of AB, so one thread takes a row through both products.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, openmp::Context& cpu) {
  auto tmp = cpu.scratch<T>(p.A.rows(), p.B.cols());

#pragma omp parallel for
  for (Index i = 0; i < p.D.rows(); i++) {
    for (Index j = 0; j < tmp.cols(); j++)
      tmp[i][j] = 0;
    for (Index k = 0; k < p.A.cols(); k++) {
      const T a = p.alpha * p.A[i][k];
      for (Index j = 0; j < tmp.cols(); j++)
        tmp[i][j] += a * p.B[k][j];
    }

    for (Index j = 0; j < p.D.cols(); j++)
      p.D[i][j] *= p.beta;
    for (Index k = 0; k < tmp.cols(); k++) {
      const T t = tmp[i][k];
      for (Index j = 0; j < p.D.cols(); j++)
        p.D[i][j] += t * p.C[k][j];
    }
  }
}
POLYBENCH_VARIANT(openmp, two_mm);
