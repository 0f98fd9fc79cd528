// A plain sweep is limited by memory, and then by loads: five for each cell. Time tiles keep the
// cells in cache for many sweeps, and going along four rows at once lets each row's load serve
// three of them.
#include "openmp/simd.hpp"
#include "openmp/time_tiling.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

using openmp::load;
using openmp::Range;

template <int Rows, class T> void average_rows(const T* from, T* to, Index stride, Index count) {
  constexpr Index lanes = openmp::lanes<T>;
  const auto average_at = [=](Index j) {
    auto up = load(from - stride + j), centre = load(from + j);
#pragma GCC unroll 4
    for (int r = 0; r < Rows; r++) {
      const Index at = r * stride + j;
      const auto down = load(from + at + stride);
      openmp::store(to + at,
                    T(0.2) * (centre + load(from + at - 1) + load(from + at + 1) + down + up));
      up = centre;
      centre = down;
    }
  };
  // The first and last vector overlap the others, so that those are stored at aligned addresses.
  average_at(0);
  for (Index j = lanes - reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % lanes;
       j < count - lanes; j += lanes)
    average_at(j);
  average_at(count - lanes);
}

template <class T> void average(Matrix<T> from, Matrix<T> to, Range rows, Range cols) {
  Index i = rows.begin;
  if (cols.size() >= openmp::lanes<T>) {
    for (; i + 4 <= rows.end; i += 4)
      average_rows<4>(from[i] + cols.begin, to[i] + cols.begin, from.stride(), cols.size());
    for (; i < rows.end; i++)
      average_rows<1>(from[i] + cols.begin, to[i] + cols.begin, from.stride(), cols.size());
  }
  for (; i < rows.end; i++)
    for (Index j = cols.begin; j < cols.end; j++)
      to[i][j] =
          T(0.2) * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
}

template <class T> void jacobi_2d(Jacobi2d<T> p, openmp::Context& cpu) {
  const Range inner{1, p.A.rows() - 1};
  // A patch's six rows of both grids fill most of L1, so the next sweep finds them there.
  const openmp::TimeTiles tiles{.depth = cpu.knob("depth", {32, 16, 64}),
                                .rows = 4,
                                .cols = openmp::cache_bytes(1) / Index{16 * sizeof(T)},
                                .threads = inner.size() < 64 ? 1 : cpu.threads()};
  sweep_in_time_tiles(2 * p.steps, inner, inner, tiles, [=](Index sweep, Range rows, Range cols) {
    average(sweep % 2 == 0 ? p.A : p.B, sweep % 2 == 0 ? p.B : p.A, rows, cols);
  });
}
POLYBENCH_VARIANT(openmp, jacobi_2d);
