#pragma once

#include "harness/api/kernel.hpp"

/// Each step sweeps a five-point average over the interior from A into B, then from B into A.
template <class T> struct Jacobi2d {
  Index steps;
  Matrix<T> A;  // N × N, in/out
  Matrix<T> B;  // N × N; its border is an input, its interior is free to use
};

template <std::floating_point T> Jacobi2d<T> define(Definition<T>& d) {
  const Index steps = d.steps("TSTEPS"), n = d.size("N");
  auto A = d.in_out("A", n, n).judged("interior", polybench::interior(n, n)).typically(0.2);
  auto B = d.in_scratch("B", n, n);

  const double inner = n > 2 ? n - 2 : 0;
  d.classic_call(steps, n, A, B);
  d.fingerprint(-0.749093960356);
  d.classic_rate(4e9);
  d.operations(5 * 2.0 * steps * inner * inner);
  d.instructions(5 * 2.0 * steps * inner * inner);
  d.elements_moved(2.0 * n * n);
  // 0.2 is rounded, and that bias adds up over the sweeps.
  d.tolerance(6 + 0.5 * steps);
  return {steps, A, B};
}
