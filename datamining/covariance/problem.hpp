#pragma once

#include "datamining/samples.hpp"

/// cov[i][j] ← the sample covariance of columns i and j
template <class T> struct Covariance {
  Matrix<T> data;  // N × M, in, may be overwritten
  Matrix<T> cov;   // M × M, out
};

template <std::floating_point T> Covariance<T> define(Definition<T>& d) {
  using namespace datamining;
  const Index m = d.size("M"), n = d.size("N", 2);
  // A lone column is the quiet one.
  const double variance = m > 1 ? 0.5 : quiet_scale * quiet_scale / 3;
  auto data = d.in_scratch("data", n, m).drawn(samples(m));
  auto cov = judged_by_scale(d.out("cov", m, m), variance, 0.4 * quiet_scale / std::sqrt(n),
                             0.5 / std::sqrt(n));
  auto mean = d.scratch("mean", m);

  d.classic_call(m, n, T(n), data, cov, mean);
  d.fingerprint(-0.0763376033837);
  d.classic_rate(0.27e9);
  d.operations(1.0 * n * m * (m + 3));
  d.tolerance(4 + 2 * std::sqrt(n));
  skip_if_means_drown(d, n);
  return {data, cov};
}
