// What one thread block does with one tile. The tile stays in registers from its first read to its
// last write: subtract the products of earlier tiles as they appear, then factor it if it is on the
// diagonal, or else divide it by the diagonal tile.
#pragma once

#include "cuda/factor/diagonal.cuh"
#include "cuda/progress.cuh"

namespace cuda::factor {

/// The copy pipeline. A stage holds a slice of both factors.
constexpr int slice_panels = 2, slice_cells = slice_panels * panel_cells, stages = 3;
constexpr int shared_cells = stages * 2 * slice_cells;
static_assert(shared_cells >= tile_cells);

template <Method method, class Engine> class TileTask {
  using T = typename Engine::Real;

 public:
  __device__ TileTask(const Triangles<method, T>& matrix, Tile tile, T* shared)
      : matrix_(matrix), tile_(tile), other_side_(matrix.opposite(tile.side)), shared_(shared) {}

  __device__ void run() {
    matrix_.read(tile_, pieces_);
    for (int done = 0; done < tile_.column;) {
      const int ready = await_more_than(done);
      subtract_products(done, ready);
      done = ready;
    }

    if (tile_.row != tile_.column) return divide_by_diagonal();
    factor_diagonal<method, Engine>(matrix_, tile_.row, pieces_, shared_);
    if (threadIdx.x < matrix_.sides)
      publish(matrix_.progress(threadIdx.x, tile_.row), tile_.column + 1);
  }

 private:
  /// How many pairs of earlier tiles are finished.
  __device__ int await_more_than(int done) const {
    __shared__ int ready;
    if (threadIdx.x < 32) {
      const unsigned* flag = lane() % 2 == 0 ? matrix_.progress(tile_.side, tile_.row)
                                             : matrix_.progress(other_side_, tile_.column);
      int count = 0;
      while (count <= done) {
        count = static_cast<int>(observe(flag));
        count = min(count, __shfl_xor_sync(whole_warp, count, 1));
        count = __shfl_sync(whole_warp, count, 0);
      }
      if (lane() == 0) ready = min(count, tile_.column);
    }
    __syncthreads();
    return ready;
  }

  template <int cells> __device__ static void start_copy(T* to, const T* from) {
    constexpr int width = 16 / sizeof(T);
    to += threadIdx.x * width;
    from += threadIdx.x * width;
#pragma unroll
    for (int first = 0; first < cells; first += tile_team * width)
      copy_async<width>(to + first, from + first);
  }

  __device__ void subtract_products(int first, int last) {
    const T* left = matrix_.packed_tile({tile_.side, tile_.row, first});
    const T* right = matrix_.packed_tile({other_side_, tile_.column, first});
    const int slices = (last - first) * (tile_cells / slice_cells);
    const auto fetch = [&](int slice, int stage) {
      if (slice < slices) {
        start_copy<slice_cells>(shared_ + 2 * stage * slice_cells, left);
        start_copy<slice_cells>(shared_ + (2 * stage + 1) * slice_cells, right);
        left += slice_cells;
        right += slice_cells;
      }
      close_copy_group();
    };

#pragma unroll
    for (int slice = 0; slice < stages - 1; slice++)
      fetch(slice, slice);
    int stage = 0, free_stage = stages - 1;
#pragma unroll 1
    for (int slice = 0; slice < slices; slice++) {
      await_copy_groups<stages - 2>();
      __syncthreads();
      fetch(slice + stages - 1, free_stage);
#pragma unroll
      for (int panel = 0; panel < slice_panels; panel++) {
        const T* lefts = shared_ + 2 * stage * slice_cells + panel * panel_cells;
        const auto own = Engine::negated_left(lefts + own_block_row() * block_cells);
#pragma unroll
        for (int column = 0; column < blocks_across; column++)
          Engine::multiply_add(pieces_[column], own, lefts + slice_cells + column * block_cells);
      }
      free_stage = stage;
      stage = stage == stages - 1 ? 0 : stage + 1;
    }
    __syncthreads();
  }

  /// Each warp solves for its own rows, so this needs no barrier between the steps.
  __device__ void divide_by_diagonal() {
    if (threadIdx.x == 0) await(matrix_.progress(other_side_, tile_.column), tile_.column + 1);
    __syncthreads();
    start_copy<tile_cells>(shared_, matrix_.packed_tile({other_side_, tile_.column, tile_.column}));
    close_copy_group();
    await_copy_groups<0>();
    __syncthreads();

    T* packed = matrix_.packed_tile(tile_);
#pragma unroll
    for (int step = 0; step < blocks_across; step++) {
      Piece<T>& solved = pieces_[step];
      solved = product<Engine>(Engine::left_from(solved), shared_ + block_at(step, step));
      store_piece<Engine>(packed + block_at(own_block_row(), step), solved);
      const auto left = Engine::left_from(-solved);
#pragma unroll
      for (int column = step + 1; column < blocks_across; column++)
        Engine::multiply_add(pieces_[column], left, shared_ + block_at(column, step));
    }
    __syncthreads();
    if (threadIdx.x == 0) publish(matrix_.progress(tile_.side, tile_.row), tile_.column + 1);
    matrix_.write(tile_, pieces_);
  }

  const Triangles<method, T>& matrix_;
  const Tile tile_;
  const int other_side_;
  T* const shared_;
  Piece<T> pieces_[blocks_across];
};

}  // namespace cuda::factor
