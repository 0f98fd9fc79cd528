#pragma once

#include "harness/api/kernel.hpp"

/// D ← α(AB)C + βD
template <class T> struct TwoMm {
  T alpha, beta;
  Matrix<const T> A;  // NI × NK
  Matrix<const T> B;  // NK × NJ
  Matrix<const T> C;  // NJ × NL
  Matrix<T> D;        // NI × NL, in/out
};

template <std::floating_point T> TwoMm<T> define(Definition<T>& d) {
  const Index ni = d.size("NI"), nj = d.size("NJ"), nk = d.size("NK"), nl = d.size("NL");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  // D starts about as large as the product, so that β matters.
  const double magnitude = std::sqrt(1.0 * nj * nk) / 3;
  auto A = d.in("A", ni, nk);
  auto B = d.in("B", nk, nj);
  auto C = d.in("C", nj, nl);
  auto D = d.in_out("D", ni, nl).scaled(magnitude).typically(magnitude);
  auto tmp = d.scratch("tmp", ni, nj);

  d.classic_call(ni, nj, nk, nl, alpha, beta, tmp, A, B, C, D);
  d.fingerprint(9.52062841716);
  d.classic_rate(1.4e9);
  d.operations(2.0 * ni * nj * (nk + nl));
  d.tolerance(4 + 2 * std::sqrt(nj + nk));
  return {alpha, beta, A, B, C, D};
}
