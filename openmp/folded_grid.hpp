// A copy of a grid in which a vector's neighbours are whole, aligned vectors. In the plain layout
// they lie one element off, and every such load straddles two cache lines.
//
// A row is cut into blocks of Fold vectors. Within a block, each lane holds Fold consecutive cells,
// one in each vector. Only the block's first and last vector need a shift across lanes.
#pragma once

#include <omp.h>

#include <array>
#include <utility>

#include "openmp/simd.hpp"
#include "openmp/time_tiling.hpp"
#include "openmp/variant.hpp"

namespace openmp {

/// Folding and unfolding take several trips through memory, which only `least` sweeps repay.
inline bool repays_folding(Context& cpu, Index sweeps, int least) {
  return sweeps >= cpu.knob("fold_from", {least, 1});
}

template <class T, int Fold> class FoldedGrid {
 public:
  /// The compiler's own vector, since `Simd` cannot move values across lanes.
  using Lanes [[gnu::vector_size(sizeof(Simd<T>))]] = T;
  static constexpr Index fold = Fold, block_cells = Fold * lanes<T>,
                         block_bytes = Fold * sizeof(Lanes);

  FoldedGrid(polybench::Matrix<T> plain, Context& cpu)
      : plain_(plain),
        blocks_(polybench::ceil_div(plain.cols(), block_cells)),
        pitch_(clear_of_4k(blocks_ * Fold + 1)),
        last_vector_((blocks_ - 1) * Fold + (plain.cols() - 1) % Fold),
        last_lane_((plain.cols() - 1) % block_cells / Fold),
        data_(reinterpret_cast<Lanes*>(
                  cpu.scratch<T>((plain.rows() * pitch_ + 1) * lanes<T>).data()) +
              1) {
    data_[plain.rows() * pitch_ - 1] = Lanes{};
    for_blocks([&](Index i, Index block, Index cells) {
      if (block == 0) (*this)[i][-1] = Lanes{plain[i][0], plain[i][plain.cols() - 1]};
      const T* from = plain[i] + block * block_cells;
      T* to = reinterpret_cast<T*>((*this)[i] + block * Fold);
      for (Index lane = 0; lane < lanes<T>; lane++)
        for (Index v = 0; v < Fold; v++)
          to[v * lanes<T> + lane] = from[std::min(lane * Fold + v, cells - 1)];
    });
  }

  /// Copies the cells back to the plain grid.
  void unfold() const {
    for_blocks([&](Index i, Index block, Index cells) {
      const T* from = reinterpret_cast<const T*>((*this)[i] + block * Fold);
      T* to = plain_[i] + block * block_cells;
      for (std::size_t cell = 0; cell < static_cast<std::size_t>(cells); cell++)
        to[cell] = from[cell % Fold * lanes<T> + cell / Fold];
    });
  }

  /// Row `i`. The vector before it is spare, and remembers the row's first and last cell.
  Lanes* operator[](Index i) const { return data_ + i * pitch_; }
  Index pitch() const { return pitch_; }
  Range blocks() const { return {0, blocks_}; }

  /// Sweeps write whole blocks. These put back a border cell, if it is in `written`.
  void restore_first(Index i, Range written) const {
    if (written.begin == 0) (*this)[i][0][0] = (*this)[i][-1][0];
  }
  void restore_last(Index i, Range written) const {
    if (written.end == blocks_)
      reinterpret_cast<T*>((*this)[i] + last_vector_)[last_lane_] = (*this)[i][-1][1];
  }
  void restore_ends(Index i, Range written) const {
    restore_first(i, written);
    restore_last(i, written);
  }

  /// A block in registers.
  struct Block {
    Lanes at[Fold];

    explicit Block(const Lanes* first) {
      for (int v = 0; v < Fold; v++)
        at[v] = first[v];
    }
  };

  /// A block with the cells on either side of each of its vectors.
  struct WideBlock : Block {
    Lanes before, beyond;

    explicit WideBlock(const Lanes* first)
        : Block(first),
          before(shifted<lanes<T> - 1>(first[-1], this->at[Fold - 1],
                                       std::make_index_sequence<lanes<T>>())),
          beyond(shifted<1>(this->at[0], first[Fold], std::make_index_sequence<lanes<T>>())) {}

    Lanes left(int v) const { return v > 0 ? this->at[v - 1] : before; }
    Lanes right(int v) const { return v + 1 < Fold ? this->at[v + 1] : beyond; }
    /// The sum of left, centre and right. Two neighbours share the sum of their own values.
    Lanes three(int v) const {
      return v % 2 == 0 ? left(v) + (this->at[v] + right(v)) : (left(v) + this->at[v]) + right(v);
    }
  };

 private:
  /// Rows that are about a multiple of 4 KiB apart would compete for the same sets of L1.
  static Index clear_of_4k(Index pitch) {
    constexpr Index period = 4096 / sizeof(Lanes), margin = 320 / sizeof(Lanes);
    const Index nearest = (pitch + margin) / period * period;
    return nearest > 0 ? std::max(pitch, nearest + margin) : pitch;
  }

  /// The lanes from `First` on of two vectors side by side.
  template <int First, std::size_t... Lane>
  static Lanes shifted(Lanes low, Lanes high, std::index_sequence<Lane...>) {
#ifdef __clang__
    return __builtin_shufflevector(low, high, (First + Lane)...);
#else  // g++ has that only from version 12 on.
    return __builtin_shuffle(low, high, decltype(low < high){(First + Lane)...});
#endif
  }

  template <class Visit> void for_blocks(Visit visit) const {
    const auto visit_share = [&](Index thread, Index threads) {
      const Index count = plain_.rows() * blocks_, first = count * thread / threads;
      Index i = first / blocks_, block = first % blocks_;
      for (Index left = count * (thread + 1) / threads - first; left > 0; left--) {
        if (const Index cells = plain_.cols() - block * block_cells; cells < block_cells)
          visit(i, block, cells);
        else
          visit(i, block, block_cells);
        if (++block == blocks_) block = 0, i++;
      }
    };
    if (!worth_sharing(plain_.size() * sizeof(T))) return visit_share(0, 1);
#pragma omp parallel
    visit_share(omp_get_thread_num(), omp_get_num_threads());
  }

  polybench::Matrix<T> plain_;
  Index blocks_, pitch_, last_vector_, last_lane_;
  Lanes* data_;
};

}  // namespace openmp
