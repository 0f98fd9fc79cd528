#pragma once

#include "harness/api/kernel.hpp"

/// Solves Ax = b, and leaves in A its factors L and U, as lu does.
template <class T> struct Ludcmp {
  Matrix<T> A;        // N × N, in/out
  Vector<const T> b;  // N
  Vector<T> x;        // N, out
};

template <std::floating_point T> Ludcmp<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  auto A = d.in_out("A", n, n)
               .drawn([=](Draw cell) { return cell.i == cell.j ? cell.lift(n) : cell.uniform(); })
               .judged("L", polybench::below_diagonal)
               .typically(0.15 / std::sqrt(n))
               .judged("diagonal", polybench::on_diagonal)
               .judged("U", polybench::above_diagonal)
               .typically(0.5);
  auto b = d.in("b", n);
  auto x = d.out("x", n).typically(0.15 / std::sqrt(n));
  auto y = d.scratch("y", n);

  d.classic_call(n, A, b, x, y);
  d.fingerprint(-9.88247291224);
  d.classic_rate(1e9);
  d.operations(2.0 * n * n * n / 3 + 2.0 * n * n);
  d.tolerance(4 + 2 * std::sqrt(n));
  return {A, b, x};
}
