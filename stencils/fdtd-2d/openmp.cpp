// A plain step moves three fields through memory twice. Here the electric and the magnetic half of
// a step are sweeps in time tiles, which keep the cells in cache for many steps. In folded copies
// of the fields every load is aligned.
#include "openmp/folded_grid.hpp"
#include "problem.hpp"

using openmp::Range;

template <class T> struct Fields {
  using Grid = openmp::FoldedGrid<T, 2>;
  static constexpr Index fold = Grid::fold;
  Grid ex, ey, hz;

  template <int Rows> void update_electric(Index top, Range blocks, T source) const {
    const Index pitch = hz.pitch();
    auto *const x = ex[top], *const y = ey[top];
    const auto *const z = hz[top], *const z_above = hz[top > 0 ? top - 1 : 0];
    for (Index first = blocks.begin * fold; first < blocks.end * fold; first += fold) {
      typename Grid::Block above(z_above + first);
#pragma GCC unroll 4
      for (int r = 0; r < Rows; r++) {
        const Index at = first + r * pitch;
        const typename Grid::WideBlock centre(z + at);
        for (int v = 0; v < fold; v++) {
          x[at + v] -= T(0.5) * (centre.at[v] - centre.left(v));
          y[at + v] -= T(0.5) * (centre.at[v] - above.at[v]);
        }
        above = centre;
      }
    }
    for (int r = 0; r < Rows; r++)
      ex.restore_first(top + r, blocks);
    if (top == 0)
      for (Index at = blocks.begin * fold; at < blocks.end * fold; at++)
        y[at] = source - typename Grid::Lanes{};
  }

  template <int Rows> void update_magnetic(Index top, Range blocks) const {
    const Index pitch = hz.pitch();
    const auto *const x = ex[top], *const y = ey[top];
    auto* const z = hz[top];
    for (Index first = blocks.begin * fold; first < blocks.end * fold; first += fold) {
      typename Grid::Block upper(y + first);
#pragma GCC unroll 4
      for (int r = 0; r < Rows; r++) {
        const Index at = first + r * pitch;
        const typename Grid::WideBlock across(x + at);
        const typename Grid::Block lower(y + at + pitch);
        for (int v = 0; v < fold; v++)
          z[at + v] -= T(0.7) * (across.right(v) - across.at[v] + (lower.at[v] - upper.at[v]));
        upper = lower;
      }
    }
    for (int r = 0; r < Rows; r++)
      hz.restore_last(top + r, blocks);
  }
};

template <class T> void fdtd_2d(Fdtd2d<T> p, openmp::Context& cpu) {
  const Index nx = p.hz.rows();
  const int threads = openmp::threads_for_grid(2 * p.hz.size() * sizeof(T), cpu.threads());
  const Fields<T> fields{{p.ex, threads, cpu}, {p.ey, threads, cpu}, {p.hz, threads, cpu}};
  const openmp::TimeTiles tiles{
      .depth = cpu.knob("depth", {32, 16}),
      .rows = cpu.knob("rows", {4, 8}),
      .cols = openmp::cache_bytes(1) / cpu.knob("l1_divisor", {20, 8}) / fields.hz.block_bytes,
      .patches_across = 16,
      .threads = threads};
  sweep_in_time_tiles(2 * p.fict.size(), {0, nx}, fields.hz.blocks(), tiles,
                      [&](Index half_step, Range rows, Range blocks) {
                        if (half_step % 2 == 0)
                          in_groups<4>(rows, [&](auto size, Index top) {
                            fields.template update_electric<size>(top, blocks,
                                                                  p.fict[half_step / 2]);
                          });
                        else
                          in_groups<4>(rows.within({0, nx - 1}), [&](auto size, Index top) {
                            fields.template update_magnetic<size>(top, blocks);
                          });
                      });
  fields.ex.unfold();
  fields.ey.unfold();
  fields.hz.unfold();
}
POLYBENCH_VARIANT(openmp, fdtd_2d);
