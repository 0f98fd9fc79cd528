#pragma once

#include "harness/api/kernel.hpp"

/// C ← αAB + βC, with A symmetric and stored in its lower triangle
template <class T> struct Symm {
  T alpha, beta;
  Matrix<const T> A;  // M × M, NaN above the diagonal
  Matrix<const T> B;  // M × N
  Matrix<T> C;        // M × N, in/out
};

template <std::floating_point T> Symm<T> define(Definition<T>& d) {
  using namespace polybench;
  const Index m = d.size("M"), n = d.size("N");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  auto A = d.in("A", m, m).drawn(
      [](Draw cell) { return lower_triangle(cell) ? cell.uniform() : not_a_number; });
  auto B = d.in("B", m, n);
  auto C = d.in_out("C", m, n).typically(std::sqrt(m + 2) / 2);

  d.classic_call(m, n, alpha, beta, C, A, B);
  d.fingerprint(-48.6290521886);
  d.classic_rate(0.9e9);
  d.operations(2.0 * m * m * n);
  d.elements_moved(0.5 * m * (m + 1) + 3.0 * m * n);
  d.tolerance(4 + 2 * std::sqrt(m));
  return {alpha, beta, A, B, C};
}
