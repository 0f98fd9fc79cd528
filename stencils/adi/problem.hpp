#pragma once

#include "harness/api/kernel.hpp"

/// Each step of the heat equation solves a tridiagonal system down each column, then along each
/// row.
template <class T> struct Adi {
  Index steps;
  Matrix<T> u;  // N × N, in/out; the first and last row stay, the other rows begin and end with 1
};

template <std::floating_point T> Adi<T> define(Definition<T>& d) {
  const Index steps = d.steps("TSTEPS"), n = d.size("N");
  const auto row_end = [=](Cell c) {
    return c.i >= 1 && c.i < n - 1 && (c.j == 0 || c.j == n - 1);
  };
  auto u = d.in_out("u", n, n)
               .judged("interior", polybench::interior(n, n))
               .typically(0.5)
               .judged("ends of rows", row_end);
  auto v = d.scratch("v", n, n);
  auto p = d.scratch("p", n, n);
  auto q = d.scratch("q", n, n);

  const double inner = n > 2 ? n - 2 : 0;
  d.classic_call(steps, n, u, v, p, q);
  d.fingerprint(-15.5549950883);
  d.classic_rate(0.7e9);
  // p is the same for every line, so it is not counted.
  d.operations(10 * 2.0 * steps * inner * inner);
  d.instructions(5 * 2.0 * steps * inner * inner);
  // The systems' condition number grows with N² / TSTEPS, and the rounding noise with it. With few
  // steps it grows faster still: the classic nest with and without FMA differs by 0.055·N³/TSTEPS².
  const double stiffness = 1.0 * n * n / steps, noise = stiffness * (25 + 0.15 * n / steps);
  d.tolerance(16 + 2.0 * steps + noise);
  if (noise * d.epsilon > 0.01)
    d.uncheckable(
        "rounding noise can pass 1% in this type: use double, a smaller N or more TSTEPS");
  return {steps, u};
}
