// The arithmetic of one task, made of the tuned blocks of the OpenMP variants.
#pragma once

#include "openmp/factor/steps.hpp"
#include "openmp/gemm.hpp"
#include "starpu/variant.hpp"

namespace starpu {

using openmp::Cells;
using openmp::factor_core::Method;

/// Make it before the first task; any worker can then use a copy.
template <class T> class TileCore {
 public:
  TileCore(Context& ranks, Index side)
      : multiplier_(ranks, side, side), packed_(ranks.scratch<T>(ranks.threads(), side * band)) {}

  /// C ← αAB + βC
  void multiply(openmp::Scaling<T> scaling, Matrix<const T> A, openmp::Operand<T> B, Matrix<T> C,
                Cells cells = Cells::all) const {
    multiplier_.multiply(scaling, openmp::General<T>{A}, B, C, {0, C.rows(), 0, C.cols(), cells},
                         worker());
  }

  /// X ← L⁻¹X, where `factors` holds the L of an LU.
  void solve_for_u(Matrix<const T> factors, Matrix<T> X) const {
    solve(factors, Diagonal::ones, X, false);
  }

  /// X ← XU⁻¹, where for Cholesky U is Lᵀ.
  template <Method method> void solve_for_l(Matrix<const T> factors, Matrix<T> X) const {
    solve({factors, method == Method::lu}, Diagonal::stored, X, true);
  }

  /// By halves, so that most of it is products.
  template <Method method> void factor(Matrix<T> A) const {
    constexpr Index unit = openmp::gemm_core::tile_square<T>;
    if (A.rows() <= unit) return openmp::factor_core::eliminate<method>(A);
    const Index half = round_up(A.rows() / 2, unit), rest = A.rows() - half;
    const Matrix<T> first = A.block(0, 0, half, half), beside = A.block(0, half, half, rest);
    const Matrix<T> below = A.block(half, 0, rest, half), last = A.block(half, half, rest, rest);
    factor<method>(first);
    solve_for_l<method>(first, below);
    if constexpr (method == Method::lu) {
      solve_for_u(first, beside);
      multiply({-1, 1}, below, beside, last);
    } else {
      multiply({-1, 1}, below, transposed(below), last, Cells::lower_triangle);
    }
    factor<method>(last);
  }

 private:
  using Diagonal = openmp::factor_core::Diagonal;
  /// The right-hand sides that are solved together, and stay in L2.
  static constexpr Index band = 96;

  /// X ← L⁻¹X, or the same for Xᵀ.
  void solve(openmp::Operand<T> L, Diagonal diagonal, Matrix<T> X, bool is_transposed) const {
    using namespace openmp::gemm_core;
    const Panels<T> panels{packed_[worker()], L.rows() * tile_cols<T>};
    const Index count = is_transposed ? X.rows() : X.cols();
    for (Index first = 0; first < count; first += band) {
      const Index width = std::min(band, count - first);
      const Matrix<T> part =
          is_transposed ? X.block(first, 0, width, X.cols()) : X.block(0, first, X.rows(), width);
      pack<T>({part, is_transposed}, panels);
      openmp::factor_core::solve(L, diagonal, panels, width);
      unpack(panels, part, is_transposed);
    }
  }

  openmp::Multiplier<T> multiplier_;
  Matrix<T> packed_;
};

}  // namespace starpu
