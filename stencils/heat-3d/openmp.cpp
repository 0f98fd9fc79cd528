// A plain sweep is limited by memory, and then by loads: seven for each cell. Time tiles over the
// planes and rows keep the cells in L2 for many sweeps. In a folded copy of the grid every load is
// aligned, and going along the same row of several planes at once saves two more.
#include "openmp/folded_grid.hpp"
#include "problem.hpp"

using openmp::Range;

/// The planes are stacked into one tall matrix.
template <int Planes, class T, int Fold>
[[gnu::always_inline]] inline void diffuse_rows(const openmp::FoldedGrid<T, Fold>& from,
                                                const openmp::FoldedGrid<T, Fold>& to, Index row,
                                                Index n) {
  using Block = typename openmp::FoldedGrid<T, Fold>::Block;
  using WideBlock = typename openmp::FoldedGrid<T, Fold>::WideBlock;
  const Index pitch = from.pitch(), plane = n * pitch, end = from.blocks().end * from.fold;
  const auto* source = from[row];
  auto* target = to[row];
  for (Index first = 0; first < end; first += from.fold) {
    Block before(source + first - plane);
    WideBlock centre(source + first);
#pragma GCC unroll 4
    for (int i = 0; i < Planes; i++) {
      const Index at = first + i * plane;
      const WideBlock after(source + at + plane);
      const Block up(source + at - pitch), down(source + at + pitch);
      for (int v = 0; v < from.fold; v++)
        target[at + v] = T(0.25) * centre.at[v] +
                         T(0.125) * ((before.at[v] + centre.left(v)) +
                                     (centre.right(v) + after.at[v]) + (up.at[v] + down.at[v]));
      before = centre;
      centre = after;
    }
  }
  for (int i = 0; i < Planes; i++)
    to.restore_ends(row + i * n, to.blocks());
}

template <int Fold, class T> void diffuse(Heat3d<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows();
  // A cube has short sides for its size, so its tiles are shallow and barriers many.
  const int threads = openmp::threads_for_grid(p.A.size() * sizeof(T) / 2, cpu.threads());
  const openmp::FoldedGrid<T, Fold> grids[] = {{{p.A.data(), n * n, n}, threads, cpu},
                                               {{p.B.data(), n * n, n}, threads, cpu}};
  const openmp::TimeTiles tiles{.depth = cpu.knob("depth", {8, 4}),
                                .rows = cpu.knob("rows", {3, 6}),
                                .cols = cpu.knob("cols", {16, 4}),
                                .threads = threads};
  sweep_in_time_tiles(
      2 * p.steps, {1, n - 1}, {1, n - 1}, tiles, [&](Index sweep, Range planes, Range rows) {
        in_groups<3>(planes, [&](auto size, Index i) {
          for (Index j = rows.begin; j < rows.end; j++)
            diffuse_rows<size>(grids[sweep % 2], grids[1 - sweep % 2], i * n + j, n);
        });
      });
  grids[0].unfold();
}

template <class T> void heat_3d(Heat3d<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows(), vectors = ceil_div(n, openmp::lanes<T>);
  if (n < 3) return;
  // Rows are short, so their padding to whole blocks counts.
  if constexpr (openmp::vector_registers == 32)
    if (round_up(vectors, 3) <= round_up(vectors, 2)) return diffuse<3>(p, cpu);
  diffuse<2>(p, cpu);
}
POLYBENCH_VARIANT(openmp, heat_3d);
