// A matrix whose tiles StarPU knows, on every rank, and moves to where tasks need them.
#pragma once

#include <starpu_mpi.h>

#include <bit>
#include <vector>

#include "harness/api/tiles.hpp"

namespace starpu {

using polybench::Index;

/// A task reads a tile of const elements, and updates any other.
template <class T> struct Tile {
  starpu_data_handle_t handle;

  Tile<const T> read_only() const { return {handle}; }
  /// After its last use: other ranks free their copies.
  void retire() const { starpu_mpi_cache_flush(MPI_COMM_WORLD, handle); }
};

template <class T> class TiledMatrix {
 public:
  /// `number` tells the matrices of a case apart, the same way on every rank.
  TiledMatrix(polybench::OwnTiles own, Index number) : tiling_(own.tiling) {
    for (Index i = 0; i < rows(); i++)
      for (Index j = 0; j < cols(); j++) {
        const Index tile = std::ssize(handles_), width = tiling_.cols_in(j);
        void* const address = own.addresses[tile];
        // StarPU's x runs along a row.
        starpu_matrix_data_register(&handles_.emplace_back(), address ? STARPU_MAIN_RAM : -1,
                                    std::bit_cast<std::uintptr_t>(address), width, width,
                                    tiling_.rows_in(i), sizeof(T));
        starpu_mpi_data_register(handles_.back(), number << 40 | tile, tiling_.owner(i, j));
      }
  }
  TiledMatrix(const TiledMatrix&) = delete;
  ~TiledMatrix() {
    for (const starpu_data_handle_t handle : handles_)
      starpu_data_unregister(handle);
  }

  /// In tiles.
  Index rows() const { return tiling_.tile_rows(); }
  Index cols() const { return tiling_.tile_cols(); }
  /// In elements. The last row and column of tiles may have fewer.
  Index side() const { return tiling_.side; }

  Tile<T> operator()(Index i, Index j) const { return {handles_[i * cols() + j]}; }

 private:
  polybench::Tiling tiling_;
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace starpu
