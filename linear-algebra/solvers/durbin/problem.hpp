#pragma once

#include "harness/api/kernel.hpp"

/// Solves Ty = −r, where T is the symmetric Toeplitz matrix whose first row is 1, r[0], …, r[N−2]
template <class T> struct Durbin {
  Vector<const T> r;  // N
  Vector<T> y;        // N, out
};

template <std::floating_point T> Durbin<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  const double scale = 0.15 / std::sqrt(n);  // keeps the matrix positive definite
  auto r = d.in("r", n).scaled(scale);
  auto y = d.out("y", n).typically(scale / 2);

  d.classic_call(n, r, y);
  d.fingerprint(0.0247477711959);
  d.classic_rate(3e9);
  d.operations(2.0 * n * n);
  // In float, a reflection's square is near epsilon, so 1 less it rounds with a bias that adds up.
  d.tolerance(4 + 2.5 * std::sqrt(n) + 400 * n * std::sqrt(d.epsilon));
  return {r, y};
}
