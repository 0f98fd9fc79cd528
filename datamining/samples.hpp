// The random input of correlation and covariance: N samples, one a row, of M variables.
#pragma once

#include "harness/api/kernel.hpp"

namespace datamining {

/// One column hardly varies, so that correlation's rule for such columns is reached.
constexpr Index quiet_column(Index m) { return m / 2; }
constexpr double quiet_scale = 0.01;

/// Each column has an offset and a scale of its own.
inline auto samples(Index m) {
  return [=](Draw cell) {
    const polybench::Random column = cell.shared.branch(cell.j);
    const double scale = cell.j == quiet_column(m) ? quiet_scale : column.branch(0).uniform(0.5, 2);
    return column.branch(1).uniform(-2, 2) + scale * cell.uniform();
  };
}

/// Judges an M × M result in three parts, given the usual size of a value in each.
template <class Result>
Result judged_by_scale(Result result, double diagonal, double with_quiet_column, double rest) {
  const Index quiet = quiet_column(result.rows());
  const auto meets_quiet = [=](Cell c) { return c.i == quiet || c.j == quiet; };
  return result.judged("diagonal", polybench::on_diagonal)
      .typically(diagonal)
      .judged("pairs with the quiet column", [=](Cell c) { return c.i != c.j && meets_quiet(c); })
      .typically(with_quiet_column)
      .judged("other pairs", [=](Cell c) { return c.i != c.j && !meets_quiet(c); })
      .typically(rest);
}

/// Once a running sum's last bit nears the quiet column's spread, its rounding errors all lean one
/// way, and the mean that a plain loop finds is off by as much as that spread.
template <class T> void skip_if_means_drown(Definition<T>& d, Index n) {
  if (n * d.epsilon > quiet_scale / 4)
    d.uncheckable("with so many rows, rounding in the means is as large as a column's spread");
}

}  // namespace datamining
