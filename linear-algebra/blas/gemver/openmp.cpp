// Limited by memory. The update of A and the product with its transpose share one pass. The last
// product needs all of x, so it takes a second pass, which starts at the rows still in cache.
#include "openmp/row_bands.hpp"
#include "problem.hpp"

using openmp::Simd;

template <class T, std::size_t Rows>
void update_and_add(Gemver<T> p, std::array<Index, Rows> rows, T* sums) {
  T u1[Rows], u2[Rows], y[Rows];
  for (std::size_t r = 0; r < Rows; r++) {
    u1[r] = p.u1[rows[r]];
    u2[r] = p.u2[rows[r]];
    y[r] = p.y[rows[r]];
  }
  openmp::along_rows<T>(p.A.cols(), p.A.stride(), [&](auto columns) {
    const Simd<T> v1 = columns.load(p.v1.data()), v2 = columns.load(p.v2.data());
    Simd<T> sum = columns.load(sums), cells[Rows];
    for (std::size_t r = 0; r < Rows; r++)
      cells[r] = columns.stream(p.A[rows[r]]) + u1[r] * v1 + u2[r] * v2;
    for (std::size_t r = 0; r < Rows; r++) {
      columns.store(p.A[rows[r]], cells[r]);
      sum += y[r] * cells[r];
    }
    columns.store(sums, sum);
  });
}

template <class T> void gemver(Gemver<T> p, openmp::Context& cpu) {
  const openmp::RowBands<T> bands(cpu, p.A.rows(), p.A.cols());
  const auto add_rows = [=](openmp::RowGroups groups, T* sums) {
    groups.each([=](auto rows) { update_and_add(p, rows, sums); });
  };
  bands.sum_columns(add_rows, [=](Index j, T sum) { p.x[j] += p.beta * sum + p.z[j]; });

  const auto add_to_w = [=](Index i, T dot) { p.w[i] += p.alpha * dot; };
  bands.each(
      [=](openmp::RowGroups groups) { openmp::row_dots<T>(p.A, groups, p.x.data(), add_to_w); },
      /*step=*/-1);
}
POLYBENCH_VARIANT(openmp, gemver);
