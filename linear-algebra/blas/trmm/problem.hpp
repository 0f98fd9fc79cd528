#pragma once

#include "harness/api/kernel.hpp"

/// B ← αAᵀB, with A unit lower triangular
template <class T> struct Trmm {
  T alpha;
  Matrix<const T> A;  // M × M, NaN on and above the diagonal
  Matrix<T> B;        // M × N, in/out
};

template <std::floating_point T> Trmm<T> define(Definition<T>& d) {
  using namespace polybench;
  const Index m = d.size("M"), n = d.size("N");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6);
  auto A = d.in("A", m, m).drawn(
      [](Draw cell) { return below_diagonal(cell) ? cell.uniform() : not_a_number; });
  auto B = d.in_out("B", m, n).typically(std::sqrt((m + 5) / 8.0));

  d.classic_call(m, n, alpha, A, B);
  d.fingerprint(-21.2440595981);
  d.classic_rate(0.6e9);
  d.operations(1.0 * m * m * n);
  d.elements_moved(0.5 * m * (m - 1) + 2.0 * m * n);
  d.tolerance(4 + 2 * std::sqrt(m));
  return {alpha, A, B};
}
