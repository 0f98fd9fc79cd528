#pragma once

#include "harness/api/kernel.hpp"

/// Each step sets row 0 of ey to fict[t], updates ex and ey from hz, and then hz from their curl.
template <class T> struct Fdtd2d {
  Vector<const T> fict;  // TMAX: one value a step
  Matrix<T> ex, ey, hz;  // NX × NY, in/out
};

template <std::floating_point T> Fdtd2d<T> define(Definition<T>& d) {
  const Index steps = d.steps("TMAX"), nx = d.size("NX"), ny = d.size("NY");
  // The last row and column of hz never change, so the fields between their cells grow steadily.
  auto ex = d.in_out("ex", nx, ny)
                .judged("waves", [=](Cell c) { return c.j >= 1 && c.i < nx - 1; })
                .typically(0.5)
                .judged("last row", [=](Cell c) { return c.j >= 1 && c.i == nx - 1; })
                .typically(0.3 * steps);
  auto ey = d.in_out("ey", nx, ny)
                .judged("waves", [=](Cell c) { return c.i == 0 || c.j < ny - 1; })
                .typically(0.5)
                .judged("last column", [=](Cell c) { return c.i >= 1 && c.j == ny - 1; })
                .typically(0.3 * steps);
  auto hz = d.in_out("hz", nx, ny)
                .judged("waves", [=](Cell c) { return c.i < nx - 1 && c.j < ny - 1; })
                .typically(0.5);
  auto fict = d.in("fict", steps);

  d.classic_call(steps, nx, ny, ex, ey, hz, fict);
  d.fingerprint(1.07455510533);
  d.classic_rate(4e9);
  d.operations(steps * (3.0 * (nx - 1) * ny + 3.0 * nx * (ny - 1) + 5.0 * (nx - 1) * (ny - 1)));
  d.instructions(steps * (2.0 * (nx - 1) * ny + 2.0 * nx * (ny - 1) + 4.0 * (nx - 1) * (ny - 1)));
  // 0.7 is rounded, so the waves drift out of phase a little in every step.
  d.tolerance(8 + 1.0 * steps);
  return {fict, ex, ey, hz};
}
