#pragma once

#include "harness/api/kernel.hpp"

/// Each step adds an eighth of the seven-point Laplacian to the interior, from A into B and back.
template <class T> struct Heat3d {
  Index steps;
  Cube<T> A;  // N × N × N, in/out
  Cube<T> B;  // N × N × N; its border is an input, its interior is free to use
};

template <std::floating_point T> Heat3d<T> define(Definition<T>& d) {
  const Index steps = d.steps("TSTEPS"), n = d.size("N");
  auto A = d.in_out("A", n, n, n).judged("interior", polybench::interior(n, n, n)).typically(0.15);
  auto B = d.in_scratch("B", n, n, n);

  const double inner = n > 2 ? n - 2 : 0;
  d.classic_call(steps, n, A, B);
  d.fingerprint(-13.4896009384);
  d.classic_rate(1e10);
  d.operations(15 * 2.0 * steps * inner * inner * inner);
  d.instructions(7 * 2.0 * steps * inner * inner * inner);
  d.elements_moved(2.0 * n * n * n);
  // The weights are exact and each sweep damps the earlier errors.
  d.tolerance(8);
  return {steps, A, B};
}
