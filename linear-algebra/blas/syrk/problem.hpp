#pragma once

#include "harness/api/kernel.hpp"

/// The lower triangle of C ← αAAᵀ + βC
template <class T> struct Syrk {
  T alpha, beta;
  Matrix<const T> A;  // N × M
  Matrix<T> C;        // N × N, in/out; above the diagonal it must not change
};

template <std::floating_point T> Syrk<T> define(Definition<T>& d) {
  const Index m = d.size("M"), n = d.size("N");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  auto A = d.in("A", n, m);
  // The diagonal sums squares, so it grows faster than the rest.
  auto C = d.in_out("C", n, n)
               .judged("diagonal", polybench::on_diagonal)
               .typically((m + 0.5) / 2)
               .judged("below the diagonal", polybench::below_diagonal)
               .typically(std::sqrt(m + 2) / 2);

  d.classic_call(n, m, alpha, beta, C, A);
  d.fingerprint(-0.0722087989033);
  d.classic_rate(1.8e9);
  d.operations(1.0 * m * n * (n + 1));
  d.elements_moved(1.0 * n * m + 1.0 * n * (n + 1));
  d.tolerance(4 + 2 * std::sqrt(m));
  return {alpha, beta, A, C};
}
