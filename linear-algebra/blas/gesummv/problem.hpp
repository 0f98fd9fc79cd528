#pragma once

#include "harness/api/kernel.hpp"

/// y ← αAx + βBx
template <class T> struct Gesummv {
  T alpha, beta;
  Matrix<const T> A, B;  // N × N
  Vector<const T> x;     // N
  Vector<T> y;           // N, out
};

template <std::floating_point T> Gesummv<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  auto A = d.in("A", n, n);
  auto B = d.in("B", n, n);
  auto x = d.in("x", n);
  auto y = d.out("y", n).typically(0.64 * std::sqrt(n));
  auto tmp = d.scratch("tmp", n);

  d.classic_call(n, alpha, beta, A, B, tmp, x, y);
  d.fingerprint(7.42103161627);
  d.classic_rate(1e9);
  d.operations(4.0 * n * n);
  d.tolerance(4 + 1.5 * std::sqrt(n));
  return {alpha, beta, A, B, x, y};
}
