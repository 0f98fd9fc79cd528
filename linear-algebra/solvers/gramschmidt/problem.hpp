#pragma once

#include "harness/api/kernel.hpp"

/// A = QR by modified Gram-Schmidt. Only the first min(M, N) columns of Q and rows of R are
/// defined, so a variant may stop there.
template <class T> struct Gramschmidt {
  Matrix<T> A;  // M × N; may be overwritten
  Matrix<T> R;  // N × N, out; starts as zeros
  Matrix<T> Q;  // M × N, out
};

template <std::floating_point T> Gramschmidt<T> define(Definition<T>& d) {
  const Index m = d.size("M"), n = d.size("N");
  const Index rank = m < n ? m : n, longer = m < n ? n : m;
  auto A = d.in_scratch("A", m, n).drawn(
      [=](Draw cell) { return cell.i == cell.j ? cell.lift(longer) : cell.uniform(); });
  auto R = d.in_out("R", n, n)
               .drawn([](Draw) { return 0.0; })
               .judged("diagonal", [=](Cell c) { return c.i < rank && c.j == c.i; })
               .judged("off the diagonal", [=](Cell c) { return c.i < rank && c.j != c.i; })
               .typically(1)
               .rest_is_free();
  auto Q = d.out("Q", m, n)
               .judged("diagonal", polybench::on_diagonal)
               .judged("off the diagonal", [=](Cell c) { return c.j < rank && c.j != c.i; })
               .typically(0.3 / std::sqrt(longer))
               .rest_is_free();

  d.classic_call(m, n, A, R, Q);
  d.fingerprint(5.7688669922);
  d.classic_rate(4e8);
  d.operations(2.0 * m * rank * (2.0 * n - rank + 0.5));
  d.elements_moved(1.0 * m * n + 1.0 * m * rank + rank * (2.0 * n - rank + 1) / 2);
  d.tolerance(10 + 4 * std::sqrt(m));
  return {A, R, Q};
}
