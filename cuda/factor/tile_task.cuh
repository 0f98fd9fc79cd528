// What one thread block does with one tile. The tile stays in registers from its first read to its
// last write: subtract the products of earlier tiles as they appear, then factor it if it is on the
// diagonal, or else divide it by the diagonal tile.
#pragma once

#include "cuda/factor/tiles.cuh"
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
#pragma unroll
    for (int column = 0; column < blocks_across; column++)
      pieces_[column] = -Piece<T>{{matrix_.read(tile_, own_block_row(), column),
                                   matrix_.read(tile_, own_block_row() + 1, column)}};
    for (int done = 0; done < tile_.column;) {
      const int ready = await_more_than(done);
      add_products(done, ready);
      done = ready;
    }
#pragma unroll
    for (Piece<T>& piece : pieces_)
      piece = -piece;

    if (tile_.row == tile_.column)
      factor_diagonal();
    else
      divide_by_diagonal();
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
#pragma unroll
    for (int first = 0; first < cells; first += tile_team * width)
      copy_async<width>(to + first + threadIdx.x * width, from + first + threadIdx.x * width);
  }

  __device__ void add_products(int first, int last) {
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
        const auto own = Engine::left_from(lefts + own_block_row() * block_cells);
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
      store_block<Engine>(packed + block_at(own_block_row(), step), solved.half[0]);
      store_block<Engine>(packed + block_at(own_block_row() + 1, step), solved.half[1]);
      const auto left = Engine::left_from(-solved);
#pragma unroll
      for (int column = step + 1; column < blocks_across; column++)
        Engine::multiply_add(pieces_[column], left, shared_ + block_at(column, step));
    }
    __syncthreads();
    if (threadIdx.x == 0) publish(matrix_.progress(tile_.side, tile_.row), tile_.column + 1);

#pragma unroll
    for (int column = 0; column < blocks_across; column++) {
      matrix_.write(tile_, own_block_row(), column, pieces_[column].half[0]);
      matrix_.write(tile_, own_block_row() + 1, column, pieces_[column].half[1]);
    }
  }

  /// Eight pivots a step. The pieces move left by one after each step, so that the loop needs no
  /// unrolling: code that runs only once waits for the instruction cache.
  __device__ void factor_diagonal() {
    const int own = own_block_row();
#pragma unroll 1
    for (int step = 0; step < blocks_across; step++) {
      // Two sets of panels take turns, as slower warps still read those of the step before.
      T* l_panel = shared_ + step % 2 * 2 * panel_cells;
      T* u_panel = l_panel + panel_cells;
      if (own == step - step % 2) factor_pivot_block(step, l_panel, u_panel);
      __syncthreads();

      const bool has_rows_left = own + 1 > step;
      Piece<T> l{}, u{};
      if (has_rows_left) {
        l = u = product<Engine>(Engine::left_from(pieces_[0]), u_panel + step * block_cells);
        if constexpr (method == Method::lu)
          u = product<Engine>(Engine::left_from(u_panel + own * block_cells),
                              l_panel + step * block_cells);
        __syncwarp();
        if (own > step) store_block<Engine>(u_panel + own * block_cells, u.half[0]);
        store_block<Engine>(u_panel + (own + 1) * block_cells, u.half[1]);
      }
      __syncthreads();
      if (!has_rows_left) continue;

      const auto left = Engine::left_from(-l);
#pragma unroll
      for (int column = 1; column < blocks_across; column++) {
        pieces_[column - 1] = pieces_[column];
        if (step + column < blocks_across)
          Engine::multiply_add(pieces_[column - 1], left, u_panel + (step + column) * block_cells);
      }
#pragma unroll
      for (int half = 0; half < 2; half++)
        if (own + half > step) {
          keep(side_l, own + half, step, l.half[half]);
          if constexpr (method == Method::lu) keep(side_u, own + half, step, u.half[half]);
        }
    }
    if (threadIdx.x < matrix_.sides)
      publish(matrix_.progress(threadIdx.x, tile_.row), tile_.column + 1);
  }

  /// By the warp that holds the pivots' rows. It also hands those rows to the other warps.
  __device__ void factor_pivot_block(int step, T* l_panel, T* u_panel) {
    const auto pivot_rows = [&](int column) {
      return step % 2 == 0 ? Pack<T, 2>(pieces_[column].half[0])
                           : Pack<T, 2>(pieces_[column].half[1]);
    };
    const FactoredBlock<T> block = factor_block<method>(pivot_rows(0));
    const int diagonal = block_at(step, step);
    store_transposed<Engine>(u_panel + step * block_cells, block.inverse_of_u);
    store_transposed<Engine>(packed_diagonal(matrix_.opposite(side_l)) + diagonal,
                             block.inverse_of_u);
    if constexpr (method == Method::lu) {
      store_block<Engine>(l_panel + step * block_cells, block.inverse_of_l);
      store_block<Engine>(packed_diagonal(side_l) + diagonal, block.inverse_of_l);
#pragma unroll
      for (int column = 1; column < blocks_across; column++)
        if (step + column < blocks_across)
          store_transposed<Engine>(u_panel + (step + column) * block_cells, pivot_rows(column));
    }
    matrix_.write(tile_, step, step, block.factors);
  }

  __device__ T* packed_diagonal(int side) const {
    return matrix_.packed_tile({side, tile_.row, tile_.row});
  }

  __device__ void keep(int side, int block_row, int block_column, Pack<T, 2> cells) const {
    store_block<Engine>(packed_diagonal(side) + block_at(block_row, block_column), cells);
    matrix_.write({side, tile_.row, tile_.row}, block_row, block_column, cells);
  }

  const Triangles<method, T>& matrix_;
  const Tile tile_;
  const int other_side_;
  T* const shared_;
  Piece<T> pieces_[blocks_across];
};

}  // namespace cuda::factor
