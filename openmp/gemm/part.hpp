// How the threads share out C. The team is halved again and again, and each time the part is cut
// across its longer side, since a square part needs the least of A and B for its work.
#pragma once

#include <algorithm>

#include "harness/api/view.hpp"

namespace openmp::gemm_core {

using polybench::Index;

enum class Cells { all, lower_triangle };

/// The chosen cells in the rows from `top` to before `bottom`, and likewise columns.
struct Part {
  Index top, bottom, left, right;
  Cells cells = Cells::all;

  Index rows() const { return bottom - top; }
  Index cols() const { return right - left; }

  /// Without the rows and columns that hold none of its cells.
  Part trimmed() const {
    if (cells == Cells::all) return *this;
    return {std::clamp(left, top, bottom), bottom, left, std::clamp(bottom, left, right), cells};
  }

  Index size() const {
    if (cells == Cells::all) return rows() * cols();
    const auto triangle = [](Index side) { return side > 0 ? side * (side + 1) / 2 : 0; };
    return triangle(bottom - left) - triangle(top - left) - triangle(bottom - right) +
           triangle(top - right);
  }
};

/// The share of one thread in a team. Cuts fall on multiples of the steps from the part's corner.
inline Part share_of(Part part, int thread, int team, Index row_step, Index col_step) {
  while (team > 1) {
    part = part.trimmed();
    // Columns cost more than rows, as B is packed.
    const bool cut_cols = 4 * part.cols() >= 3 * part.rows() && part.cols() > col_step;
    Index Part::* const begin = cut_cols ? &Part::left : &Part::top;
    Index Part::* const end = cut_cols ? &Part::right : &Part::bottom;
    const Index step = cut_cols ? col_step : row_step;

    const int first_team = team / 2;
    const Index wanted = part.size() * first_team / team;
    const auto cut_after = [&](Index steps) {
      Part first = part;
      first.*end = std::min(part.*begin + steps * step, part.*end);
      return first;
    };
    // By bisection: a walk along a thin C takes about as long as a thread's share of the product.
    Index steps = 0;
    for (Index most = polybench::ceil_div(part.*end - part.*begin, step); steps < most;) {
      const Index middle = (steps + most) / 2;
      if (cut_after(middle + 1).size() - wanted > wanted - cut_after(middle).size())
        most = middle;
      else
        steps = middle + 1;
    }
    const Part first = cut_after(steps);

    if (thread < first_team) {
      part = first;
      team = first_team;
    } else {
      part.*begin = first.*end;
      thread -= first_team;
      team -= first_team;
    }
  }
  return part.trimmed();
}

}  // namespace openmp::gemm_core
