#pragma once

#include "harness/api/kernel.hpp"

/// Smooths each row and then each column with a second-order recursive filter that runs both ways.
template <class T> struct Deriche {
  T alpha;
  Matrix<const T> imgIn;  // W × H
  Matrix<T> imgOut;       // W × H, out
};

template <std::floating_point T> Deriche<T> define(Definition<T>& d) {
  const Index w = d.size("W"), h = d.size("H");
  const T alpha = d.scalar("alpha", 0.25, 0.25, 0.3);
  auto imgIn = d.in("imgIn", w, h).drawn([](Draw cell) { return cell.uniform(0, 1); });
  auto imgOut = d.out("imgOut", w, h).typically(0.017);
  auto y1 = d.scratch("y1", w, h);
  auto y2 = d.scratch("y2", w, h);

  d.classic_call(w, h, alpha, imgIn, imgOut, y1, y2);
  d.fingerprint(-0.309538708888);
  d.classic_rate(0.6e9);
  d.operations(2 * 15.0 * w * h);
  d.instructions(2 * 8.0 * w * h);
  // The filter forgets quickly, so the noise does not grow with the image.
  d.tolerance(40);
  return {alpha, imgIn, imgOut};
}
