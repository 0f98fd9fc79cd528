#pragma once

#include "harness/api/kernel.hpp"

/// Each interior cell of B becomes the sum of its 3 × 3 neighbourhood in A, weighted by w.
template <class T> struct Convolution2d {
  Matrix<const T> w;  // 3 × 3
  Matrix<const T> A;  // NI × NJ
  Matrix<T> B;        // NI × NJ; its interior is out, its border stays
};

template <std::floating_point T> Convolution2d<T> define(Definition<T>& d) {
  const Index ni = d.size("NI"), nj = d.size("NJ");
  auto w = d.in("w", 3, 3);
  auto A = d.in("A", ni, nj);
  auto B = d.in_out("B", ni, nj).judged("interior", polybench::interior(ni, nj)).typically(0.8);

  const auto inner = [](Index n) { return n > 2 ? n - 2.0 : 0.0; };
  const double cells = inner(ni) * inner(nj);
  d.classic_call(ni, nj, w, A, B);
  d.fingerprint(-11.0260378012);
  d.classic_rate(2e9);
  d.operations(2 * 9 * cells);
  d.instructions(9 * cells);
  d.elements_moved(1.0 * ni * nj + cells);
  d.tolerance(6);
  return {w, A, B};
}
