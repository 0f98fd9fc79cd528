// gemm cannot work in place. Each thread copies a band of rows that stays in its cache, and
// multiplies it back into A: one gemm over all rows would send the copy through memory.
#include <algorithm>

#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void doitgen(Doitgen<T> p, openmp::Context& cpu) {
  cpu.shared<blas::CallsFromATeam>(cpu);  // it sets the size of the team, so it comes first
  const Matrix<T> A = p.rows_of_A();
  const Index np = A.cols(), team = omp_get_max_threads();
  const Index band = ceil_div(A.rows(), round_up(ceil_div(A.rows(), 256), team));
  auto copies = cpu.scratch<T>(team, band, np);

#pragma omp parallel for
  for (Index first = 0; first < A.rows(); first += band) {
    const Matrix<T> rows = A.block(first, 0, std::min(band, A.rows() - first), np);
    const Matrix<T> copy = copies[omp_get_thread_num()].block(0, 0, rows.rows(), np);
    std::copy_n(rows.data(), rows.size(), copy.data());
    blas::gemm<T>(cpu, 1, copy, p.C4, 0, rows);
  }
}
POLYBENCH_VARIANT(openmp, doitgen);
