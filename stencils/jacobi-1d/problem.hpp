#pragma once

#include "harness/api/kernel.hpp"

/// Each step sweeps a three-point average over the interior from A into B, then from B into A.
template <class T> struct Jacobi1d {
  Index steps;
  Vector<T> A;  // N, in/out
  Vector<T> B;  // N; its two ends are inputs, its interior is free to use
};

template <std::floating_point T> Jacobi1d<T> define(Definition<T>& d) {
  const Index steps = d.steps("TSTEPS"), n = d.size("N");
  auto A = d.in_out("A", n).judged("interior", polybench::interior(n)).typically(0.2);
  auto B = d.in_scratch("B", n);

  const double inner = n > 2 ? n - 2 : 0;
  d.classic_call(steps, n, A, B);
  d.fingerprint(0.161448094344);
  d.classic_rate(4e9);
  d.operations(3 * 2.0 * steps * inner);
  d.instructions(3 * 2.0 * steps * inner);
  d.elements_moved(2.0 * n);
  // 0.33333 is rounded, and that bias adds up over the sweeps.
  d.tolerance(6 + 1.0 * steps);
  return {steps, A, B};
}
