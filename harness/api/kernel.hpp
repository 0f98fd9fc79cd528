// What a kernel's problem.hpp includes. Every variant sees it, so it stays light: `Definition` is
// only declared here. harness/api/definition.hpp has its members.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

#include "harness/api/draw.hpp"
#include "harness/api/view.hpp"

// In the global namespace, where the harness finds a kernel's `define` by its argument.
template <class T> class Definition;

namespace polybench {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Parts of a matrix, for `judged`.
inline bool lower_triangle(Cell c) { return c.j <= c.i; }
inline bool below_diagonal(Cell c) { return c.j < c.i; }
inline bool on_diagonal(Cell c) { return c.j == c.i; }
inline bool above_diagonal(Cell c) { return c.j > c.i; }

/// Every index from 1 to its size less 2.
template <class... Sizes> auto interior(Sizes... sizes) {
  return [=](Cell c) {
    const Index indices[] = {c.i, c.j, c.k};
    const Index* index = indices;
    const auto inside = [](Index at, Index size) { return at >= 1 && at < size - 1; };
    return (inside(*index++, sizes) && ...);
  };
}

}  // namespace polybench

// Kernel folders and users' own variants are written outside any namespace.
using polybench::ceil_div;
using polybench::Cell;
using polybench::Cube;
using polybench::Draw;
using polybench::Index;
using polybench::Matrix;
using polybench::round_up;
using polybench::Vector;
