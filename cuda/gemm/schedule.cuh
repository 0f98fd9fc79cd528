// Deals the tiles of a product out to the blocks that the GPU holds at once. Tiles that would leave
// the last wave part empty are cut along k and spread over all blocks ("stream-K"). The schedule
// depends on the sizes alone, so it is made once.
#pragma once

#include "cuda/error.cuh"
#include "harness/api/view.hpp"

namespace cuda::gemm_core {

using polybench::Index;

/// Some steps along k of one tile. A block's list ends with a piece of no steps.
struct alignas(16) Piece {
  int row, col;  // of the tile's corner
  int first_step, steps;
  /// A tile that is cut has `pieces` slots for partial sums, from `first_slot` on.
  int first_slot, pieces, own_slot;
};

class Schedule {
 public:
  /// What the start and end of a piece cost, and what a cut adds, in steps.
  struct Overheads {
    int piece, cut;
  };

  /// `steps_of(row, col)` gives a Piece with the steps of that tile: none for a tile to leave out.
  template <class StepsOf>
  Schedule(Index rows, Index cols, int tile_rows, int tile_cols, int resident_blocks,
           Overheads overheads, StepsOf steps_of)
      : blocks_(resident_blocks),
        overheads_(overheads),
        loads_(resident_blocks),
        counts_(resident_blocks) {
    // Bands of 8 tile rows, a column at a time: tiles that run together share their operands in L2.
    const Index band = 8 * tile_rows;
    Buffer<Piece> tiles(polybench::ceil_div(rows, tile_rows) *
                        polybench::ceil_div(cols, tile_cols));
    Index count = 0;
    for (Index top = 0; top < rows; top += band)
      for (Index col = 0; col < cols; col += tile_cols)
        for (Index row = top; row < rows && row < top + band; row += tile_rows)
          if (const Piece tile = steps_of(row, col); tile.steps > 0) tiles[count++] = tile;
    deal(tiles, count);
  }
  Schedule(const Schedule&) = delete;
  ~Schedule() { cudaFree(on_device_); }

  int blocks() const { return blocks_; }
  int slots() const { return slots_; }
  /// Block b does the pieces b, b + blocks(), b + 2 · blocks() and so on.
  const Piece* pieces() const { return on_device_; }

 private:
  // Zeroed host memory. <vector> would add a second to the build of every file that multiplies.
  template <class T> struct Buffer {
    T* data;
    explicit Buffer(Index size) : data(new T[size + 1]()) {}
    Buffer(const Buffer&) = delete;
    ~Buffer() { delete[] data; }
    T& operator[](Index index) const { return data[index]; }
  };

  struct Dealt {
    Piece piece;
    int block, round;
  };

  void deal(const Buffer<Piece>& tiles, Index count) {
    Buffer<Dealt> dealt(count + blocks_);
    Index total = 0, size = 0, left_over = 0;
    const auto give = [&](int block, Piece piece) {
      dealt[size++] = {piece, block, counts_[block]++};
      loads_[block] += piece.steps + overheads_.piece;
    };
    for (Index tile = 0; tile < count; tile++)
      total += tiles[tile].steps + overheads_.piece;

    // Whole tiles, as long as they end no later than cut ones would.
    const Index even_share = polybench::ceil_div(total, blocks_);
    for (Index tile = 0; tile < count; tile++) {
      const int block = least_loaded();
      if (loads_[block] + tiles[tile].steps <= even_share + overheads_.cut)
        give(block, tiles[tile]);
      else
        tiles[left_over++] = tiles[tile];
    }

    // The rest is poured into the blocks, each up to the same level.
    const Index level = level_for(tiles, left_over);
    for (Index tile = 0, block = 0; tile < left_over; tile++) {
      const Index first = size;
      for (Piece rest = tiles[tile]; rest.steps > 0;) {
        while (room(block, level) <= 0)
          block++;
        Piece piece = rest;
        if (piece.steps > room(block, level)) piece.steps = room(block, level);
        rest.first_step += piece.steps;
        rest.steps -= piece.steps;
        give(block, piece);
      }
      for (Index index = first; index < size; index++) {
        Piece& piece = dealt[index].piece;
        piece.first_slot = slots_;
        piece.pieces = size - first;
        piece.own_slot = slots_ + (index - first);
      }
      slots_ += size - first;
    }
    upload(dealt, size);
  }

  int least_loaded() const {
    int least = 0;
    for (int block = 1; block < blocks_; block++)
      if (loads_[block] < loads_[least]) least = block;
    return least;
  }

  Index room(Index block, Index level) const { return level - loads_[block] - overheads_.piece; }

  /// The lowest level at which these tiles fit. One block adds up all the pieces of a tile, so a
  /// piece has at least a sixteenth of its tile.
  Index level_for(const Buffer<Piece>& tiles, Index count) const {
    const auto fits = [&](Index level) {
      Index block = 0, space = room(0, level);
      for (Index tile = 0; tile < count; tile++) {
        Index steps = tiles[tile].steps;
        while (steps > space) {
          steps -= space > 0 ? space : 0;
          if (++block == blocks_) return false;
          space = room(block, level);
        }
        space -= steps + overheads_.piece;
      }
      return true;
    };
    Index low = loads_[least_loaded()] + overheads_.piece + (count > 0 ? tiles[0].steps / 16 : 0);
    Index high = Index{1} << 40;
    while (low < high)
      if (const Index middle = (low + high) / 2; fits(middle))
        high = middle;
      else
        low = middle + 1;
    return high;
  }

  void upload(const Buffer<Dealt>& dealt, Index size) {
    Index rounds = 0;
    blocks_ = 1;
    for (Index index = 0; index < size; index++) {
      if (dealt[index].round >= rounds) rounds = dealt[index].round + 1;
      if (dealt[index].block >= blocks_) blocks_ = dealt[index].block + 1;
    }
    const Index entries = (rounds + 1) * blocks_;
    const Buffer<Piece> table(entries);
    for (Index index = 0; index < size; index++)
      table[Index{dealt[index].round} * blocks_ + dealt[index].block] = dealt[index].piece;
    check(cudaMalloc(&on_device_, entries * sizeof(Piece)));
    check(cudaMemcpy(on_device_, table.data, entries * sizeof(Piece), cudaMemcpyHostToDevice));
  }

  int blocks_, slots_ = 0;
  Overheads overheads_;
  Buffer<Index> loads_;
  Buffer<int> counts_;
  Piece* on_device_ = nullptr;
};

}  // namespace cuda::gemm_core
