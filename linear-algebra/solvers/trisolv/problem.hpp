#pragma once

#include "harness/api/kernel.hpp"

/// Solves Lx = b, with L lower triangular
template <class T> struct Trisolv {
  Matrix<const T> L;  // N × N, NaN above the diagonal
  Vector<const T> b;  // N
  Vector<T> x;        // N, out
};

template <std::floating_point T> Trisolv<T> define(Definition<T>& d) {
  using namespace polybench;
  const Index n = d.size("N");
  auto L = d.in("L", n, n).drawn([=](Draw cell) {
    if (on_diagonal(cell)) return cell.lift(n);
    return below_diagonal(cell) ? cell.uniform() : not_a_number;
  });
  auto b = d.in("b", n);
  auto x = d.out("x", n).typically(0.2 / std::sqrt(n));

  d.classic_call(n, L, x, b);
  d.fingerprint(-0.0133012473393);
  d.classic_rate(1e9);
  d.operations(1.0 * n * n);
  d.elements_moved(0.5 * n * (n + 1) + 2.0 * n);
  d.tolerance(4 + 2 * std::sqrt(n));
  return {L, b, x};
}
