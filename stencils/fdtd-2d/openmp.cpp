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

  void update_electric(Index i, Range blocks, T source) const {
    auto *const x = ex[i], *const y = ey[i];
    const auto *const z = hz[i], *const z_above = hz[i > 0 ? i - 1 : 0];
    for (Index at = blocks.begin * fold; at < blocks.end * fold; at += fold) {
      const typename Grid::WideBlock centre(z + at);
      for (int v = 0; v < fold; v++) {
        x[at + v] -= T(0.5) * (centre.at[v] - centre.left(v));
        y[at + v] -= T(0.5) * (centre.at[v] - z_above[at + v]);
      }
    }
    ex.restore_first(i, blocks);
    if (i == 0)
      for (Index at = blocks.begin * fold; at < blocks.end * fold; at++)
        y[at] = source - typename Grid::Lanes{};
  }

  void update_magnetic(Index i, Range blocks) const {
    const auto *const x = ex[i], *const y = ey[i], *const y_below = ey[i + 1];
    auto* const z = hz[i];
    for (Index at = blocks.begin * fold; at < blocks.end * fold; at += fold) {
      const typename Grid::WideBlock centre(x + at);
      for (int v = 0; v < fold; v++)
        z[at + v] -= T(0.7) * (centre.right(v) - centre.at[v] + (y_below[at + v] - y[at + v]));
    }
    hz.restore_last(i, blocks);
  }
};

template <class T> void fdtd_2d(Fdtd2d<T> p, openmp::Context& cpu) {
  const Index nx = p.hz.rows();
  const int threads = openmp::threads_for_grid(2 * p.hz.size() * sizeof(T), cpu.threads());
  const Fields<T> fields{{p.ex, threads, cpu}, {p.ey, threads, cpu}, {p.hz, threads, cpu}};
  const openmp::TimeTiles tiles{.depth = cpu.knob("depth", {32, 16}),
                                .rows = cpu.knob("rows", {4, 8}),
                                .cols = openmp::cache_bytes(1) / cpu.knob("share", {20, 8}) / fields.hz.block_bytes,
                                .patches_across = cpu.knob("across", {16}),
.threads = threads};
  sweep_in_time_tiles(2 * p.fict.size(), {0, nx}, fields.hz.blocks(), tiles, [&](Index half_step, Range rows, Range blocks) {
    for (Index i = rows.begin; i < rows.end; i++)
      if (half_step % 2 == 0)
        fields.update_electric(i, blocks, p.fict[half_step / 2]);
      else if (i < nx - 1)
        fields.update_magnetic(i, blocks);
  });
  fields.ex.unfold();
  fields.ey.unfold();
  fields.hz.unfold();
}
POLYBENCH_VARIANT(openmp, fdtd_2d);
