// Half a step of adi on one line of the grid, by the Thomas algorithm.
#pragma once

#include "problem.hpp"

/// A half step is implicit along the lines and explicit across them, with these off-diagonal
/// weights.
template <class T> struct Weights {
  T along, across;
};

template <class T> Weights<T> column_weights(const Adi<T>& p) {
  const T h = 1 / T(p.u.rows()), tau = 1 / T(p.steps);
  return {-tau / (h * h), -tau / (h * h) / 2};
}

template <class T> Weights<T> row_weights(const Adi<T>& p) {
  const Weights<T> columns = column_weights(p);
  return {columns.across, columns.along};
}

/// Solves one line of n cells, `along` elements apart. The lines beside it are `across` away.
/// All four pointers are to the line's first cell; p and q are workspace.
template <class T>
POLYBENCH_HOST_DEVICE void solve_line(Weights<T> w, const T* from, T* to, T* p, T* q, Index n,
                                      Index along, Index across) {
  const Index last = (n - 1) * along;
  T p_before = 0, q_before = 1;
  for (Index at = along; at < last; at += along) {
    const T pivot = w.along * p_before + (1 - 2 * w.along);
    const T known = -w.across * from[at - across] + (1 + 2 * w.across) * from[at] -
                    w.across * from[at + across];
    p[at] = p_before = -w.along / pivot;
    q[at] = q_before = (known - w.along * q_before) / pivot;
  }
  to[0] = to[last] = 1;
  for (Index at = last - along; at > 0; at -= along)
    to[at] = p[at] * to[at + along] + q[at];
}
