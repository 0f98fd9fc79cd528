#pragma once

#include "harness/api/kernel.hpp"

/// A ← L and U with A = LU, without pivoting. L's unit diagonal is implied.
template <class T> struct Lu {
  Matrix<T> A;  // N × N, in/out
};

template <std::floating_point T> Lu<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  auto A = d.in_out("A", n, n)
               .drawn([=](Draw cell) { return cell.i == cell.j ? cell.lift(n) : cell.uniform(); })
               .judged("L", polybench::below_diagonal)
               .typically(0.15 / std::sqrt(n))
               .judged("diagonal", polybench::on_diagonal)
               .judged("U", polybench::above_diagonal)
               .typically(0.5);
  const auto L = d.after(A, [](Cell c, double a) { return c.j < c.i ? a : c.j == c.i; });
  const auto U = d.after(A, [](Cell c, double a) { return c.j >= c.i ? a : 0; });

  d.classic_call(n, A);
  d.satisfies(L * U, d.before(A));
  d.fingerprint(-6.63273334653);
  d.classic_rate(1e9);
  d.operations(2.0 * n * n * n / 3);
  d.tolerance(4 + 2 * std::sqrt(n));
  return {A};
}
