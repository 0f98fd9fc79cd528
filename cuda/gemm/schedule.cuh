// Deals the tiles of a product out to the blocks that the GPU holds at once. Tiles that would leave
// the last wave part empty can be cut along k and spread over all blocks ("stream-K"). All of this
// depends on the sizes alone, so it is done once, on the host.
#pragma once

#include "cuda/error.cuh"
#include "harness/api/view.hpp"

namespace cuda::gemm_core {

using polybench::Index;

/// Some steps along k of one tile.
struct alignas(16) Piece {
  int row, col;  // of the tile's corner
  int first_step, steps;
  /// A tile that is cut has `pieces` slots for partial sums, from `first_slot` on.
  int first_slot, pieces, own_slot;
  int is_last;  // of its block
};

/// Zeroed host memory. <vector> would slow the build of every file that multiplies.
template <class T> class Buffer {
 public:
  explicit Buffer(Index size) : data_(new T[size + 1]()) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { delete[] data_; }
  T& operator[](Index index) const { return data_[index]; }

 private:
  T* data_;
};

/// What a block spends besides its steps, counted in steps.
struct Overheads {
  int piece;      // to fill the pipeline and to store the sums
  int hand_over;  // until another block can see partial sums
  int join;       // to add one set of partial sums
};

class Schedule {
 public:
  Schedule(const Buffer<Piece>& tiles, Index count, int blocks, Overheads overheads, bool may_cut)
      : blocks_(blocks), overheads_(overheads), loads_(blocks), dealt_(count + 2 * blocks) {
    Index total = 0, left_over = 0;
    for (Index tile = 0; tile < count; tile++)
      total += tiles[tile].steps + overheads.piece;
    const Index even_share = polybench::ceil_div(total, blocks);

    const Buffer<Piece> to_cut(count);
    for (Index tile = 0; tile < count; tile++) {
      const int block = size_ < blocks ? size_ : least_loaded();
      if (may_cut && loads_[block] + tiles[tile].steps > even_share) {
        to_cut[left_over++] = tiles[tile];
        continue;
      }
      dealt_[size_++] = {tiles[tile], block, 0};
      loads_[block] += tiles[tile].steps + overheads.piece;
      if (loads_[block] > length_) length_ = loads_[block];
    }
    if (left_over > 0) cut(to_cut, left_over);
  }

  /// The steps until the last block ends, overheads included.
  Index length() const { return length_; }

 private:
  friend class DeviceSchedule;

  struct Dealt {
    Piece piece;
    int block, cut_tile;
  };

  int least_loaded() const {
    int least = 0;
    for (int block = 1; block < blocks_; block++)
      if (loads_[block] < loads_[least]) least = block;
    return least;
  }

  void cut(const Buffer<Piece>& tiles, Index count) {
    // One block adds up all the pieces of a tile, so very short ones cost more than they save.
    Index shortest = 1;
    while (shortest * shortest < Index{tiles[0].steps} * overheads_.join)
      shortest++;
    const Index whole = size_;
    Index low = loads_[least_loaded()] + overheads_.piece + shortest, level = Index{1} << 40;
    while (low < level) {
      const Index middle = (low + level) / 2;
      if (pour(tiles, count, middle))
        level = middle;
      else
        low = middle + 1;
      size_ = whole;
    }
    pour(tiles, count, level);

    for (int tile = 0; tile < count; tile++) {
      const int first_slot = slots_;
      for (Index index = whole; index < size_; index++)
        if (dealt_[index].cut_tile == tile) dealt_[index].piece.own_slot = slots_++;
      for (Index index = whole; index < size_; index++) {
        if (dealt_[index].cut_tile != tile) continue;
        dealt_[index].piece.first_slot = first_slot;
        dealt_[index].piece.pieces = slots_ - first_slot;
      }
      const Index end = level + Index{slots_ - first_slot - 1} * overheads_.join;
      if (end > length_) length_ = end;
    }
  }

  /// Fills the blocks up to `level` with these tiles, and says whether they fit. First come pieces
  /// that fill a block each: they pass through k side by side, and so share their operands in L2.
  /// A tile's first piece ends last, and finds the sums of the others waiting.
  bool pour(const Buffer<Piece>& tiles, Index count, Index level) {
    const Buffer<int> given(count);
    int block = 0;
    Index load = loads_[0];
    for (const bool filling_only : {true, false})
      for (int tile = 0; tile < count; tile++)
        while (const int rest = tiles[tile].steps - given[tile]) {
          if (block == blocks_) return false;
          const Index room =
              level - load - overheads_.piece - (given[tile] > 0 ? overheads_.hand_over : 0);
          if (filling_only && rest < room) break;
          if (room > 0) {
            Piece piece = tiles[tile];
            piece.first_step += given[tile];
            piece.steps = rest < room ? rest : room;
            dealt_[size_++] = {piece, block, tile};
            given[tile] += piece.steps;
            // A block with many short pieces falls behind, and must then join their tiles as well.
            load += piece.steps + overheads_.piece + overheads_.join;
          }
          if (rest >= room) load = loads_[++block];
        }
    return true;
  }

  int blocks_, slots_ = 0;
  Overheads overheads_;
  Buffer<Index> loads_;
  Buffer<Dealt> dealt_;
  Index size_ = 0, length_ = 0;
};

/// A schedule as the kernel reads it: block b does the pieces b, b + blocks, b + 2 · blocks, ...
class DeviceSchedule {
 public:
  DeviceSchedule() = default;
  DeviceSchedule(const DeviceSchedule&) = delete;
  ~DeviceSchedule() { cudaFree(pieces); }

  void upload(const Schedule& schedule) {
    const Buffer<Index> counts(schedule.blocks_), number(schedule.blocks_);
    Index rounds = 0;
    for (Index index = 0; index < schedule.size_; index++) {
      const int block = schedule.dealt_[index].block;
      if (counts[block] == 0) number[block] = blocks++;  // blocks without work are left out
      if (++counts[block] > rounds) rounds = counts[block];
    }
    const Buffer<Piece> table(rounds * blocks);
    const Buffer<Index> placed(schedule.blocks_);
    for (Index index = 0; index < schedule.size_; index++) {
      const int block = schedule.dealt_[index].block;
      Piece& entry = table[placed[block]++ * blocks + number[block]];
      entry = schedule.dealt_[index].piece;
      entry.is_last = placed[block] == counts[block];
    }
    slots = schedule.slots_;
    const std::size_t bytes = rounds * blocks * sizeof(Piece);
    check(cudaMalloc(&pieces, bytes));
    check(cudaMemcpy(pieces, &table[0], bytes, cudaMemcpyHostToDevice));
  }

  int blocks = 0, slots = 0;
  Piece* pieces = nullptr;
};

}  // namespace cuda::gemm_core
