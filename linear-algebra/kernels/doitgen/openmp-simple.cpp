// Threads share out the rows of A. Each needs a `sum` of its own: one for all would be a race.
#include <omp.h>

#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void doitgen(Doitgen<T> p, openmp::Context& cpu) {
  const Matrix<T> A = p.rows_of_A();
  const Index np = A.cols();
  // The padding keeps two threads' sums off one cache line.
  auto sums = cpu.scratch<T>(cpu.threads(), round_up(np, 64));

#pragma omp parallel for
  for (Index i = 0; i < A.rows(); i++) {
    T* sum = sums[omp_get_thread_num()];
    std::fill_n(sum, np, T(0));
    for (Index k = 0; k < np; k++) {
      const T a = A[i][k];
      for (Index j = 0; j < np; j++)
        sum[j] += a * p.C4[k][j];
    }
    std::copy_n(sum, np, A[i]);
  }
}
POLYBENCH_VARIANT(openmp, doitgen);
