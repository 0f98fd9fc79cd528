#pragma once

#include "harness/api/kernel.hpp"

/// x1 ← x1 + A y_1, x2 ← x2 + Aᵀy_2
template <class T> struct Mvt {
  Matrix<const T> A;         // N × N
  Vector<const T> y_1, y_2;  // N
  Vector<T> x1, x2;          // N, in/out
};

template <std::floating_point T> Mvt<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  auto A = d.in("A", n, n);
  auto y_1 = d.in("y_1", n);
  auto y_2 = d.in("y_2", n);
  auto x1 = d.in_out("x1", n).typically(std::sqrt(n + 3) / 3);
  auto x2 = d.in_out("x2", n).typically(std::sqrt(n + 3) / 3);

  d.classic_call(n, x1, x2, y_1, y_2, A);
  d.fingerprint(-2.08524105505);
  d.classic_rate(0.6e9);
  d.operations(4.0 * n * n);
  d.tolerance(4 + 2 * std::sqrt(n));
  return {A, y_1, y_2, x1, x2};
}
