// Deriche's filter on one line of an image.
#pragma once

#include "harness/api/kernel.hpp"

template <class T> struct Filter {
  T a1, a2, a3, a4, b1, b2;

  explicit Filter(T alpha) {
    const T e = std::exp(-alpha), f = std::exp(-2 * alpha);
    const T k = (1 - e) * (1 - e) / (1 + 2 * alpha * e - std::exp(2 * alpha));
    a1 = k;
    a2 = k * e * (alpha - 1);
    a3 = k * e * (alpha + 1);
    a4 = -k * f;
    b1 = std::exp2(-alpha);
    b2 = -f;
  }

  /// Filters n cells, `stride` elements apart, from x into another array y.
  POLYBENCH_HOST_DEVICE void apply(const T* x, T* y, Index n, Index stride) const {
    T x_near = 0, x_far = 0, y_near = 0, y_far = 0;
    for (Index at = 0; at < n * stride; at += stride) {
      const T forward = a1 * x[at] + a2 * x_near + b1 * y_near + b2 * y_far;
      x_near = x[at];
      y_far = y_near;
      y[at] = y_near = forward;
    }
    x_near = y_near = y_far = 0;
    for (Index at = (n - 1) * stride; at >= 0; at -= stride) {
      const T backward = a3 * x_near + a4 * x_far + b1 * y_near + b2 * y_far;
      x_far = x_near;
      x_near = x[at];
      y_far = y_near;
      y_near = backward;
      y[at] += backward;
    }
  }
};
