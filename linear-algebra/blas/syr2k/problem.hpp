#pragma once

#include "harness/api/kernel.hpp"

/// The lower triangle of C ← αABᵀ + αBAᵀ + βC
template <class T> struct Syr2k {
  T alpha, beta;
  Matrix<const T> A;  // N × M
  Matrix<const T> B;  // N × M
  Matrix<T> C;        // N × N, in/out; above the diagonal it must not change
};

template <std::floating_point T> Syr2k<T> define(Definition<T>& d) {
  const Index m = d.size("M"), n = d.size("N");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  auto A = d.in("A", n, m);
  auto B = d.in("B", n, m);
  auto C = d.in_out("C", n, n)
               .judged("lower triangle", polybench::lower_triangle)
               .typically(std::sqrt((m + 1) / 2.0));

  d.classic_call(n, m, alpha, beta, C, A, B);
  d.fingerprint(-42.7805972344);
  d.classic_rate(0.65e9);
  d.operations(2.0 * m * n * (n + 1));
  d.elements_moved(2.0 * n * m + 1.0 * n * (n + 1));
  d.tolerance(4 + 2 * std::sqrt(2 * m));
  return {alpha, beta, A, B, C};
}
