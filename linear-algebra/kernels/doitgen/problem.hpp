#pragma once

#include "harness/api/kernel.hpp"

/// A[r][q] ← A[r][q]·C4, for every row of the cube A
template <class T> struct Doitgen {
  Matrix<const T> C4;  // NP × NP
  Cube<T> A;           // NR × NQ × NP, in/out

  /// A as one matrix of NR·NQ rows.
  Matrix<T> rows_of_A() const { return {A.data(), A.planes() * A.rows(), A.cols()}; }
};

template <std::floating_point T> Doitgen<T> define(Definition<T>& d) {
  const Index nq = d.size("NQ"), nr = d.size("NR"), np = d.size("NP");
  auto C4 = d.in("C4", np, np);
  auto A = d.in_out("A", nr, nq, np).typically(std::sqrt(np) / 3);
  auto sum = d.scratch("sum", np);

  d.classic_call(nr, nq, np, A, C4, sum);
  d.fingerprint(-45.7201304645);
  d.classic_rate(2.3e9);
  d.operations(2.0 * nr * nq * np * np);
  d.tolerance(4 + 2 * std::sqrt(np));
  return {C4, A};
}
