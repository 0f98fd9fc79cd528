#pragma once

#include "harness/api/kernel.hpp"

/// C ← αAB + βC
template <class T> struct Gemm {
  T alpha, beta;
  Matrix<const T> A;  // NI × NK
  Matrix<const T> B;  // NK × NJ
  Matrix<T> C;        // NI × NJ, in/out
};

template <std::floating_point T> Gemm<T> define(Definition<T>& d) {
  const Index ni = d.size("NI"), nj = d.size("NJ"), nk = d.size("NK");
  const T alpha = d.scalar("alpha", 1.5, 1.1, 1.6), beta = d.scalar("beta", 1.2, 0.7, 1.3);
  auto A = d.in("A", ni, nk);
  auto B = d.in("B", nk, nj);
  auto C = d.in_out("C", ni, nj).typically(std::sqrt(nk + 2) / 2);

  d.classic_call(ni, nj, nk, alpha, beta, C, A, B);
  d.satisfies(d.after(C), alpha * d.before(A) * d.before(B), beta * d.before(C));
  d.fingerprint(-36.8626407472);
  d.classic_rate(4e9);
  d.operations(2.0 * ni * nj * nk);
  d.tolerance(4 + 2 * std::sqrt(nk));
  return {alpha, beta, A, B, C};
}
