#pragma once

#include "harness/api/kernel.hpp"

/// Each interior cell of B becomes the sum of its 3 × 3 × 3 neighbourhood in A, weighted by w.
template <class T> struct Convolution3d {
  Cube<const T> w;  // 3 × 3 × 3
  Cube<const T> A;  // NI × NJ × NK
  Cube<T> B;        // NI × NJ × NK; its interior is out, its border stays
};

template <std::floating_point T> Convolution3d<T> define(Definition<T>& d) {
  const Index ni = d.size("NI"), nj = d.size("NJ"), nk = d.size("NK");
  auto w = d.in("w", 3, 3, 3);
  auto A = d.in("A", ni, nj, nk);
  auto B =
      d.in_out("B", ni, nj, nk).judged("interior", polybench::interior(ni, nj, nk)).typically(1.4);

  const auto inner = [](Index n) { return n > 2 ? n - 2.0 : 0.0; };
  const double cells = inner(ni) * inner(nj) * inner(nk);
  d.classic_call(ni, nj, nk, w, A, B);
  d.fingerprint(-3.45767988882);
  d.classic_rate(2e9);
  d.operations(2 * 27 * cells);
  d.instructions(27 * cells);
  d.elements_moved(1.0 * ni * nj * nk + cells);
  d.tolerance(10);
  return {w, A, B};
}
