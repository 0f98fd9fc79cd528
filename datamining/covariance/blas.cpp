#include "datamining/openmp_steps.hpp"
#include "openmp/blas_level3.hpp"
#include "problem.hpp"

template <class T> void covariance(Covariance<T> p, openmp::Context& cpu) {
  datamining::centre_columns(p.data);
  blas::syrk<T>(cpu, T(1) / (p.data.rows() - 1), transposed(p.data), 0, p.cov);
  datamining::fill_symmetric(p.cov, [=](Index i, Index j) { return p.cov[i][j]; });
}
POLYBENCH_VARIANT(openmp, covariance);
