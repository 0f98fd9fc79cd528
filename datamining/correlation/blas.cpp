// syrk on the centred columns. Its diagonal holds their sums of squares, so the scaling needs no
// pass over the data: it is done while the triangle is mirrored.
#include "datamining/openmp_steps.hpp"
#include "openmp/blas_level3.hpp"
#include "problem.hpp"

template <class T> void correlation(Correlation<T> p, openmp::Context& cpu) {
  auto weights = cpu.scratch<T>(p.data.cols());
  datamining::centre_columns(p.data);
  blas::syrk<T>(cpu, 1, transposed(p.data), 0, p.corr);
  for (Index j = 0; j < weights.size(); j++) {
    weights[j] = column_weight(p.corr[j][j], p.data.rows());
    p.corr[j][j] = 1;
  }
  datamining::fill_symmetric(
      p.corr, [=](Index i, Index j) { return p.corr[i][j] * weights[i] * weights[j]; });
}
POLYBENCH_VARIANT(openmp, correlation);
