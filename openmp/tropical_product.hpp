// Matrix products in which the sum is a minimum or a maximum and the product is a sum, on tiles of
// 32-bit integers. Three tiles fit L1, and a patch of the result stays in registers.
#pragma once

#include "openmp/simd.hpp"
#include "openmp/variant.hpp"

namespace openmp::tropical {

using Cells = Simd<int>;

struct MinPlus {
  static Cells better(Cells a, Cells b) { return std::experimental::min(a, b); }
};
struct MaxPlus {
  static Cells better(Cells a, Cells b) { return std::experimental::max(a, b); }
};

inline constexpr int side = 64;

struct alignas(64) Tile {
  int at[side][side];
};

/// A square matrix of whole, contiguous tiles, so that no product has an edge.
class TiledMatrix {
 public:
  TiledMatrix(Context& cpu, Index size)
      : across_(ceil_div(size, side)),
        tiles_(reinterpret_cast<Tile*>(cpu.scratch<int>(across_ * across_ * side * side).data())) {}

  Index across() const { return across_; }
  Tile& tile(Index i, Index j) const { return tiles_[i * across_ + j]; }
  int& cell(Index i, Index j) const { return tile(i / side, j / side).at[i % side][j % side]; }

 private:
  Index across_;
  Tile* tiles_;
};

/// Improves `Rows` rows from `best` on with left[k] + right[k], for k from `first` to `end` − 1.
/// `left` has as many rows. Any of the three may overlap.
template <class Semiring, int Rows>
void relax_rows(int* best, const int* left, const Tile& right, int first = 0, int end = side) {
  constexpr int width = lanes<int>, vectors = std::min(side / width, vector_registers / 2 / Rows);
  for (int col = 0; col < side; col += vectors * width) {
    Cells patch[Rows * vectors];
    const auto place = [&](int at) {
      return best + at / vectors * side + col + at % vectors * width;
    };
#pragma GCC unroll 16
    for (int at = 0; at < Rows * vectors; at++)
      patch[at] = load(place(at));
    for (int k = first; k < end; k++) {
#pragma GCC unroll 16
      for (int at = 0; at < Rows * vectors; at++)
        patch[at] = Semiring::better(patch[at], left[at / vectors * side + k] +
                                                    load(&right.at[k][col + at % vectors * width]));
    }
#pragma GCC unroll 16
    for (int at = 0; at < Rows * vectors; at++)
      store(place(at), patch[at]);
  }
}

/// Improves `best` with the product of `left` and `right`.
template <class Semiring>
[[gnu::noinline]] void accumulate(Tile& best, const Tile& left, const Tile& right) {
  constexpr int rows = 4;
  for (int row = 0; row < side; row += rows)
    relax_rows<Semiring, rows>(best.at[row], left.at[row], right);
}

}  // namespace openmp::tropical
