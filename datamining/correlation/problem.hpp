#pragma once

#include "datamining/samples.hpp"

/// corr[i][j] ← Pearson's correlation of columns i and j; a deviation of 0.1 or less counts as 1
template <class T> struct Correlation {
  Matrix<T> data;  // N × M, in, may be overwritten
  Matrix<T> corr;  // M × M, out; its diagonal is 1
};

/// The factor that standardises a centred column of n values whose squares add up to `squares`.
template <class T> POLYBENCH_HOST_DEVICE T column_weight(T squares, Index n) {
  const T deviation = std::sqrt(squares / T(n));
  return 1 / (std::sqrt(T(n)) * (deviation <= T(0.1) ? 1 : deviation));
}

template <std::floating_point T> Correlation<T> define(Definition<T>& d) {
  using namespace datamining;
  const Index m = d.size("M"), n = d.size("N");
  auto data = d.in_scratch("data", n, m).drawn(samples(m));
  auto corr =
      judged_by_scale(d.out("corr", m, m), 1, quiet_scale / std::sqrt(3 * n), 1 / std::sqrt(n));
  auto mean = d.scratch("mean", m);
  auto stddev = d.scratch("stddev", m);

  d.classic_call(m, n, T(n), data, corr, mean, stddev);
  d.fingerprint(-2.1385834826);
  d.classic_rate(0.27e9);
  d.operations(1.0 * n * m * (m + 4));
  d.tolerance(8 + 2 * std::sqrt(n));
  skip_if_means_drown(d, n);
  return {data, corr};
}
