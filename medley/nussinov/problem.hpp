#pragma once

#include "harness/api/kernel.hpp"

/// table[i][j] becomes the most base pairs that bases i to j of an RNA strand form without
/// crossing.
template <class T> struct Nussinov {
  Vector<const char>
      seq;          // N bases from 0 to 3; two pair if they add up to 3 and are not neighbours
  Matrix<T> table;  // N × N, in/out; starts as zeros, and changes only above the diagonal
};

template <std::signed_integral T> Nussinov<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  auto seq = d.in_bytes("seq", n).drawn([](Draw cell) { return cell.integer(0, 3); });
  auto table = d.in_out("table", n, n)
                   .drawn([](Draw) { return 0; })
                   .judged("above the diagonal", polybench::above_diagonal);

  d.classic_call(n, seq, table);
  d.fingerprint(-3.0413532012);
  d.classic_rate(1.5e9);
  // An addition and a comparison for each way to split each stretch.
  d.operations((n - 1.0) * n * (n + 1.0) / 3);
  d.elements_moved(n * (n + 1.0) / 2);
  return {seq, table};
}
