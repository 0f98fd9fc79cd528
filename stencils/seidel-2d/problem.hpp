#pragma once

#include "harness/api/kernel.hpp"

/// Each step replaces the interior cells, in place and in row-major order, by their 3 × 3 averages.
template <class T> struct Seidel2d {
  Index steps;
  Matrix<T> A;  // N × N, in/out
};

template <std::floating_point T> Seidel2d<T> define(Definition<T>& d) {
  const Index steps = d.steps("TSTEPS"), n = d.size("N");
  auto A = d.in_out("A", n, n).judged("interior", polybench::interior(n, n)).typically(0.15);

  const double inner = n > 2 ? n - 2 : 0;
  d.classic_call(steps, n, A);
  d.fingerprint(1.48981832542);
  d.classic_rate(0.8e9);
  d.operations(9.0 * steps * inner * inner);
  d.instructions(9.0 * steps * inner * inner);
  // Multiplying by a rounded ninth is allowed, and that bias adds up over the steps.
  d.tolerance(8 + 0.5 * steps);
  return {steps, A};
}
