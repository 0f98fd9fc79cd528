// One line at a time is limited by a chain of divisions. But the pivots are the same for every line
// and step, so they are worked out once, and a bundle of lines is solved with vectors.
//
// The grid is kept in squares, each of which is transposed in place as a half step leaves it, so
// both half steps are the same code. The explicit terms of the next half step reach along the lines
// of this one, so the squares hold its right-hand side, and no bundle needs its neighbours.
#include <algorithm>

#include "line_solver.hpp"
#include "openmp/bundle.hpp"
#include "openmp/team.hpp"
#include "openmp/transpose.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

/// The Thomas algorithm's factors for each cell of a line.
template <class T> struct Elimination {
  Vector<T> inverse_pivot, p;

  Elimination(openmp::Context& cpu, T along, Index cells)
      : inverse_pivot(cpu.scratch<T>(cells)), p(cpu.scratch<T>(cells)) {
    for (Index at = 0; at < cells; at++) {
      const T pivot = along * (at > 0 ? p[at - 1] : 0) + (1 - 2 * along);
      inverse_pivot[at] = 1 / pivot;
      p[at] = -along / pivot;
    }
  }
};

template <class T, class Cell> Cell explicit_terms(T across, Cell before, Cell here, Cell after) {
  return -across * before + (1 + 2 * across) * here + -across * after;
}

/// Solves the lines in the squares `first`, `first + stride` and so on, and leaves there the
/// explicit terms of the solution, transposed.
template <class T>
[[gnu::noinline]] void solve_bundle(const Elimination<T> e, T next_across, T* first, Index stride) {
  using Bundle = openmp::Bundle<T>;
  constexpr Index width = Bundle::width;
  const Index cells = e.p.size();
  const auto place = [=](std::size_t at) {
    return first + at / width * stride + at % width * width;
  };
  const Bundle end_of_line = Bundle::filled(1);

  Bundle q = end_of_line;
  for (Index at = 0; at < cells; at++) {
    __builtin_prefetch(place(at) + stride, 1);
    __builtin_prefetch(place(at) + stride + width / 2, 1);
    q = e.p[at] * q + e.inverse_pivot[at] * Bundle::from(place(at));
    q.to(place(at));
  }

  // Cells past the end become lines of ones, which stay so and never sink to slow subnormals.
  alignas(64) T square[width][width];
  for (Index at = cells; at % width != 0; at++)
    end_of_line.to(square[at % width]);
  Bundle after = end_of_line, here = e.p[cells - 1] * after + q;
  for (Index at = cells - 1; at >= 0; at--) {
    const Bundle before = at > 0 ? e.p[at - 1] * here + Bundle::from(place(at - 1)) : end_of_line;
    explicit_terms(next_across, before, here, after).to(square[at % width]);
    after = here;
    here = before;
    if (at % width == 0) openmp::transpose<T>({square[0], width, width}, {place(at), width, width});
  }
}

template <class T> void adi(Adi<T> p, openmp::Context& cpu) {
  constexpr Index width = openmp::Bundle<T>::width, area = width * width;
  const Index inner = p.u.rows() - 2;
  if (inner < 1) return;
  const Index bundles = ceil_div(inner, width);
  // The spare row of squares is there to be prefetched. An odd row keeps strides off the powers of
  // two.
  const Cube<T> squares = cpu.scratch<T>(bundles + 1, bundles | 1, area);
  const auto cell = [&](Index i, Index j) {
    return &squares[i / width][j / width][i % width * width];
  };
  const Weights<T> of_columns = column_weights(p), of_rows = row_weights(p);
  const Elimination<T> columns(cpu, of_columns.along, inner), rows(cpu, of_rows.along, inner);
  const auto team = openmp::Team::for_bytes(cpu, 3.0 * sizeof(T) * inner * inner);

#pragma omp parallel if (inner * inner > 16384)
  {
#pragma omp for schedule(static)
    for (Index i = 0; i < inner; i++) {
      T* u = p.u[i + 1] + 1;
      for (Index j = 0; j < bundles * width; j++)
        cell(i, j)[j % width] =
            j < inner ? explicit_terms(of_columns.across, u[j - 1], u[j], u[j + 1]) : 1;
      u[-1] = u[inner] = 1;
    }
    for (Index step = 1; step <= p.steps; step++) {
      team.share_out(bundles, [&](Index begin, Index end) {
        for (Index j = begin; j < end; j++)
          solve_bundle(columns, of_rows.across, squares[0][j], squares[0].size());
      });
#pragma omp barrier
      team.share_out(bundles, [&](Index begin, Index end) {
        for (Index i = begin; i < end; i++)
          solve_bundle(rows, step < p.steps ? of_columns.across : 0, squares[i][0], area);
      });
#pragma omp barrier
    }
#pragma omp for schedule(static) nowait
    for (Index i = 0; i < inner; i++)
      for (Index j = 0; j < inner; j += width)
        std::copy_n(cell(i, j), std::min(width, inner - j), &p.u[i + 1][j + 1]);
  }
}
POLYBENCH_VARIANT(openmp, adi);
