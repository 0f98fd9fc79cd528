#pragma once

#include "harness/api/kernel.hpp"

/// y ← Aᵀ(Ax)
template <class T> struct Atax {
  Matrix<const T> A;  // M × N
  Vector<const T> x;  // N
  Vector<T> y;        // N, out
};

template <std::floating_point T> Atax<T> define(Definition<T>& d) {
  const Index m = d.size("M"), n = d.size("N");
  auto A = d.in("A", m, n);
  auto x = d.in("x", n);
  auto y = d.out("y", n).typically(std::sqrt(1.0 * m * n / 27));
  auto tmp = d.scratch("tmp", m);

  d.classic_call(m, n, A, x, y, tmp);
  d.fingerprint(15.3673057914);
  d.classic_rate(2e9);
  d.operations(4.0 * m * n);
  d.tolerance(4 + 2 * std::sqrt(m + n));
  return {A, x, y};
}
