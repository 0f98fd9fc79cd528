#pragma once

#include "harness/api/kernel.hpp"

/// A ← L with A = LLᵀ
template <class T> struct Cholesky {
  Matrix<T> A;  // N × N, in/out; above the diagonal it means nothing, before or after
};

template <std::floating_point T> Cholesky<T> define(Definition<T>& d) {
  const Index n = d.size("N");
  auto A = d.in_out("A", n, n)
               .drawn([=](Draw cell) {
                 if (cell.j > cell.i) return polybench::not_a_number;
                 return cell.i == cell.j ? cell.lift(n) : cell.uniform();
               })
               .judged("diagonal", polybench::on_diagonal)
               .judged("below the diagonal", polybench::below_diagonal)
               .typically(0.3 / std::pow(n, 0.25))
               .rest_is_free();
  const auto lower = [](Cell c, double a) { return c.j <= c.i ? a : 0; };
  const auto below = [](Cell c, double a) { return c.j < c.i ? a : 0; };
  // A column of L with the wrong sign would leave LLᵀ as it is.
  const auto lifted = [=](Cell c, double a) { return c.j == c.i ? std::abs(a) : below(c, a); };

  d.classic_call(n, A);
  d.satisfies(d.after(A, lower) * d.after(A, lifted).transposed(), d.before(A, lower),
              d.before(A, below).transposed());
  d.fingerprint(-0.787239238409);
  d.classic_rate(2e9);
  d.operations(n * (n + 1.0) * (2.0 * n + 1) / 6);
  d.elements_moved(n * (n + 1.0));
  d.tolerance(4 + 2 * std::sqrt(n));
  return {A};
}
