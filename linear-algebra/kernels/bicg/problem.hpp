#pragma once

#include "harness/api/kernel.hpp"

/// s ← Aᵀr, q ← Ap
template <class T> struct Bicg {
  Matrix<const T> A;  // N × M
  Vector<const T> p;  // M
  Vector<const T> r;  // N
  Vector<T> s;        // M, out
  Vector<T> q;        // N, out
};

template <std::floating_point T> Bicg<T> define(Definition<T>& d) {
  const Index m = d.size("M"), n = d.size("N");
  auto A = d.in("A", n, m);
  auto p = d.in("p", m);
  auto r = d.in("r", n);
  auto s = d.out("s", m).typically(std::sqrt(n) / 3);
  auto q = d.out("q", n).typically(std::sqrt(m) / 3);

  d.classic_call(m, n, A, s, q, p, r);
  d.fingerprint(-1.6105735915);
  d.classic_rate(1e9);
  d.operations(4.0 * m * n);
  d.tolerance(4 + 2 * std::sqrt(m + n));
  return {A, p, r, s, q};
}
