#pragma once

#include "harness/api/kernel.hpp"

/// A ← A + u1 v1ᵀ + u2 v2ᵀ, then x ← x + βAᵀy + z, then w ← w + αAx
template <class T> struct Gemver {
  T alpha, beta;
  Vector<const T> u1, v1, u2, v2, y, z;  // N
  Matrix<T> A;                           // N × N, in/out
  Vector<T> x, w;                        // N, in/out
};

template <std::floating_point T> Gemver<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  // Scaled so that the terms of each sum are of like size, and none can be left out unnoticed.
  const double root = std::sqrt(n);
  auto u1 = d.in("u1", n);
  auto v1 = d.in("v1", n).scaled(1 / root);
  auto u2 = d.in("u2", n);
  auto v2 = d.in("v2", n).scaled(1 / root);
  auto y = d.in("y", n).scaled(1 / root);
  auto z = d.in("z", n);
  auto A = d.in_out("A", n, n).typically(0.6);
  auto x = d.in_out("x", n).typically(0.9);
  auto w = d.in_out("w", n).scaled(root).typically(root);

  d.classic_call(n, alpha, beta, A, u1, v1, u2, v2, w, x, y, z);
  d.fingerprint(13.7448450492);
  d.classic_rate(1e9);
  d.operations(8.0 * n * n);
  d.tolerance(4 + 2 * root);
  return {alpha, beta, u1, v1, u2, v2, y, z, A, x, w};
}
