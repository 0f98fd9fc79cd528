#pragma once

#include "harness/api/kernel.hpp"

/// G ← (AB)(CD)
template <class T> struct ThreeMm {
  Matrix<const T> A;  // NI × NK
  Matrix<const T> B;  // NK × NJ
  Matrix<const T> C;  // NJ × NM
  Matrix<const T> D;  // NM × NL
  Matrix<T> G;        // NI × NL, out
};

template <std::floating_point T> ThreeMm<T> define(Definition<T>& d) {
  const Index ni = d.size("NI"), nj = d.size("NJ"), nk = d.size("NK");
  const Index nl = d.size("NL"), nm = d.size("NM");
  auto A = d.in("A", ni, nk);
  auto B = d.in("B", nk, nj);
  auto C = d.in("C", nj, nm);
  auto D = d.in("D", nm, nl);
  auto G = d.out("G", ni, nl).typically(std::sqrt(1.0 * nj * nk * nm) / 9);
  auto E = d.scratch("E", ni, nj);
  auto F = d.scratch("F", nj, nl);

  d.classic_call(ni, nj, nk, nl, nm, E, A, B, F, C, D, G);
  d.fingerprint(-87.0711508135);
  d.classic_rate(1.6e9);
  d.operations(2.0 * nj * (1.0 * ni * nk + 1.0 * nl * nm + 1.0 * ni * nl));
  d.tolerance(4 + 2 * std::sqrt(nj + nk + nm));
  return {A, B, C, D, G};
}
