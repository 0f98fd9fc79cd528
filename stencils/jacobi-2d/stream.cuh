// The way for large grids, which tiles would leave waiting for memory: see cuda/strips.cuh. Two
// cells on a diagonal share the sum of their common neighbours, and a pass multiplies only at its
// end. That leaves three additions for each update.
#pragma once

#include "cuda/register_tile.cuh"
#include "cuda/strips.cuh"
#include "problem.hpp"

namespace stream {

using cuda::lane, cuda::TileSpan;
using Strips = cuda::Strips<4, 2>;

/// Odd, so that a pass goes from one grid to the other as a sweep does.
constexpr int depth = 11;
/// A lane's columns.
template <class T> constexpr int cols = sizeof(T) == 8 ? 3 : 5;
template <class T> constexpr int width = 32 * cols<T>;

/// How much too large the cells are after so many sweeps.
__device__ constexpr double growth(int sweeps) {
  double product = 1;
  for (int sweep = 0; sweep < sweeps; sweep++)
    product *= 5;
  return product;
}

/// One sweep of a lane's columns.
template <class T> struct Sweep {
  static constexpr int cols = stream::cols<T>;

  T latest[cols] = {};
  T pending[cols] = {};  // each cell of the latest row, plus those above it and to its left

  /// Takes in a row, and replaces it with the result for the row above. A cell whose `weight` is 0
  /// gets only what is pending.
  __device__ void advance(T (&row)[cols], const T (&weights)[cols]) {
    const T beyond = __shfl_down_sync(cuda::whole_warp, latest[0], 1);
    T pairs[cols];  // right and below
#pragma unroll
    for (int c = 0; c < cols; c++)
      pairs[c] = (c + 1 < cols ? latest[(c + 1) % cols] : beyond) + row[c];
    const T before = __shfl_up_sync(cuda::whole_warp, pairs[cols - 1], 1);
#pragma unroll
    for (int c = 0; c < cols; c++) {
      latest[c] = row[c];
      row[c] = pending[c] + weights[c] * pairs[c];
      pending[c] = latest[c] + (c > 0 ? pairs[max(c - 1, 0)] : before);
    }
  }
};

/// What a warp takes in with one row.
template <class T> struct Arrival {
  T row[width<T>];
  T sides[32];  // by sweep: the border's cell in the row that it takes in, if the strip has one
};

/// The grid must be wider than a strip.
template <class T>
__global__ void __launch_bounds__(Strips::threads, 2)
    sweep_strips(Matrix<T> from, Matrix<T> to, Strips strips) {
  constexpr int cols = stream::cols<T>, count = Strips::rows_a_beat,
                rows_ahead = Strips::rows_ahead;
  __shared__ Arrival<T> rings[Strips::warps][rows_ahead];
  if (strips.warp_is_idle()) return;
  const TileSpan down = strips.own_rows().interior();
  // The grid's last column is that of the last strip's last lane.
  const TileSpan across = strips.across.whole(strips.own_strip()).interior();
  const bool has_left = across.origin == 0 && lane() == 0;
  const bool has_right = across.last >= 0 && lane() == 31;
  T weights[cols];
#pragma unroll
  for (int c = 0; c < cols; c++)
    weights[c] = (c == 0 && has_left) || (c == cols - 1 && has_right) ? 0 : 1;

  // The sweeps take their borders from the two grids in turn. Each lane fetches one sweep's.
  const Index stride = from.stride();
  const bool has_side = across.has_border() && lane() < depth;
  const T own_growth = growth(lane() + 1);
  const T* const own_side = (lane() % 2 == 0 ? to : from).data() - lane() * (stride + 1) +
                            (across.origin == 0 ? 0 : width<T> - 1);
  cuda::await_earlier_kernel();

  Arrival<T>* const ring = rings[threadIdx.x / 32];
  Index next = down.origin * stride + across.origin + lane();
  int slot = 0;
  const auto fetch = [&](int first) {
#pragma unroll
    for (int r = 0; r < count; r++, next += stride) {
#pragma unroll
      for (int c = 0; c < width<T>; c += 32)
        cuda::copy_async_or_zero<1>(ring[slot + r].row + c + lane(), from.data() + next + c,
                                    first + r < down.inside);
      if (has_side)
        cuda::copy_async_or_zero<1>(ring[slot + r].sides + lane(), own_side + next,
                                    static_cast<unsigned>(first + r - lane()) < down.inside);
    }
    cuda::close_copy_group();
    slot = slot == rows_ahead - count ? 0 : slot + count;
  };
#pragma unroll 1
  for (int i = 0; i < rows_ahead; i += count)
    fetch(i);

  Sweep<T> sweeps[depth];
  Strips::walk<1>(down, depth, [&]<bool NearBorder>(int i) {
    Arrival<T>* const arrived = ring + slot;
    cuda::await_copy_groups<Strips::beats_ahead - 1>();
    if (has_side)
#pragma unroll
      for (int r = 0; r < count; r++)
        arrived[r].sides[lane()] *= own_growth;
    __syncwarp();
    T rows[count][cols];
#pragma unroll
    for (int at = 0; at < count * cols; at++)
      rows[at / cols][at % cols] = arrived[at / cols].row[cols * lane() + at % cols];

#pragma unroll
    for (int sweep = 0; sweep < depth; sweep++)
#pragma unroll
      for (int r = 0; r < count; r++) {
        sweeps[sweep].advance(rows[r], weights);
        if (sweep == depth - 1) continue;  // the last sweep's border is never stored
        const volatile T& side = arrived[r].sides[sweep];
        if (has_left) sweeps[sweep].pending[0] = side;
        if (has_right) sweeps[sweep].pending[cols - 1] = side;
        if (const int made = i + r - sweep - 1; NearBorder && made >= 0 && down.is_border(made)) {
          const T* const border = (sweep % 2 == 0 ? to : from)[down.origin + made] + across.origin;
#pragma unroll
          for (int c = 0; c < cols; c++)
            rows[r][c] = T(growth(sweep + 1)) * border[cols * lane() + c];
        }
      }

#pragma unroll
    for (int r = 0; r < count; r++) {
      cuda::regroup<false>(rows[r], arrived[r].row);
      T* const target = to.data() + next + (r - rows_ahead - depth) * stride;
#pragma unroll
      for (int c = 0; c < cols; c++)
        if (down.keeps(i + r - depth) && across.keeps(32 * c + lane()))
          __stwb(target + 32 * c, T(1 / growth(depth)) * rows[r][c]);
    }
    fetch(i + rows_ahead);
  });
}

}  // namespace stream
