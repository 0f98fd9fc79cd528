#pragma once

#include <bit>

#include "harness/api/kernel.hpp"

/// For each pivot k in turn, path[i][j] becomes the smaller of itself and path[i][k] + path[k][j].
template <class T> struct FloydWarshall {
  Matrix<T> path;  // N × N, in/out; entries are from 0 to 10⁹
};

/// A random permutation of 0 to n − 1, one element at a time. Each round permutes the numbers
/// below a power of two, and a result that is too large goes round again.
inline Index shuffled(Index index, Index n, polybench::Random random) {
  const int bits = std::bit_width(static_cast<std::uint64_t>(n));
  const Index mask = (Index{1} << bits) - 1;
  do {
    for (int round = 0; round < 2; round++) {
      const Index key = random.branch(round).integer(0, 0x7fffffff);
      index = (index * (key | 1) + (key >> 8)) & mask;
      index ^= index >> (bits / 2 + 1);
    }
  } while (index >= n);
  return index;
}

template <std::signed_integral T> FloydWarshall<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  auto path = d.in_out("path", n, n).drawn([=](Draw cell) -> double {
    constexpr double no_edge = 1e9;
    if (cell.i == cell.j) return no_edge;
    // Shortest paths follow this long, cheap cycle, so every pivot on it matters.
    const Index cycle = n - n / 10, from = shuffled(cell.i, n, cell.shared);
    if (from < cycle && shuffled(cell.j, n, cell.shared) == (from + 1) % cycle)
      return cell.integer(1, 100);
    return cell.branch(0).uniform(0, n) < 4 ? cell.integer(1, 100'000) : no_edge;
  });

  d.classic_call(n, path);
  d.fingerprint(-433918.034638);
  d.classic_rate(1.8e9);
  d.operations(2.0 * n * n * n);
  return {path};
}
