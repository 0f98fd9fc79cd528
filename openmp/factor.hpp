// LU without pivoting, and Cholesky. Nearly all the work is matrix products, so the art is to keep
// every core busy while a block on the diagonal is factored.
//
// Each square block of A is one task. It takes out the products of all earlier blocks in its row
// and column, as they become ready, and then factors or solves itself. So a block is written by one
// thread only and stays in its L2 throughout, each block of U is packed once for all its users, and
// no barrier is needed. For Cholesky, U is Lᵀ.
#pragma once

#include "openmp/factor/steps.hpp"
#include "openmp/gemm.hpp"
#include "openmp/progress.hpp"

namespace openmp {
namespace factor_core {

template <Method method, class T> class Factorisation {
 public:
  Factorisation(Context& cpu, Matrix<T> A)
      : A_(A),
        side_(block_side(cpu, A.rows())),
        blocks_(ceil_div(A.rows(), side_)),
        depth_(Blocking<T>(cpu).depth_for(side_)),
        packed_(cpu.scratch<T>(blocks_ * (blocks_ + 1) / 2, side_ * side_)),
        transposes_(cpu.scratch<T>(is_lu ? cpu.threads() : 1, side_ * side_)),
        tickets_(cpu, 1),
        rows_done_(cpu, blocks_),
        cols_done_(is_lu ? Progress(cpu, blocks_) : rows_done_) {}

  bool has_parallel_work() const { return blocks_ > 3; }

  /// Every thread of a team calls it.
  void run() const {
    Index task = 0, ticket = tickets_.take_ticket();
    const auto offer = [&](Index row, Index col) {
      if (task++ != ticket) return;
      run_task(row, col);
      ticket = tickets_.take_ticket();
    };
    offer(0, 0);
    for (Index step = 0; step < blocks_; step++)
      for (Index other = step + 1; other < blocks_; other++) {
        offer(other, step);
        if (is_lu) offer(step, other);
        // All of the next step waits for its diagonal block, so that starts as early as it can.
        if (other == step + 1) offer(other, other);
      }
  }

 private:
  static constexpr bool is_lu = method == Method::lu;
  static constexpr Cells cells = is_lu ? Cells::all : Cells::lower_triangle;
  static constexpr Index unit = tile_square<T>;

  /// Large blocks need less memory traffic, but each thread must have many. L2 holds a block, a
  /// slab of U and the next slab.
  static Index block_side(Context& cpu, Index n) {
    const double fitting = std::sqrt(0.15 * cache_bytes(2) / sizeof(T));
    const double sharing = n / (cpu.knob("blocks", {7, 3}) * std::sqrt(cpu.threads()));
    return std::clamp<Index>(std::lround(std::min(fitting, sharing) / unit), 1,
                             deepest_slab / unit) *
           unit;
  }

  /// U from row k and column j on, as far as that block column goes.
  Panels<T> packed_u(Index k, Index j) const {
    const Index col = j / side_;
    return Panels<T>{packed_[col * (col + 1) / 2], (col + 1) * side_ * tile_cols<T>}.from(
        k, j % side_);
  }

  Matrix<T> cells_of(Part part) const {
    return A_.block(part.top, part.left, part.rows(), part.cols());
  }

  [[gnu::noinline]] void run_task(Index row, Index col) const {
    const Index n = A_.rows(), step = std::min(row, col);
    const Part block{row * side_, std::min((row + 1) * side_, n), col * side_,
                     std::min((col + 1) * side_, n), cells};
    for (Index k = 0; k < step * side_;) {
      rows_done_.wait_for(row, k / side_ + 1);
      cols_done_.wait_for(col, k / side_ + 1);
      const Index ready =
          std::min({rows_done_.reached(row), cols_done_.reached(col), step}) * side_;
      const Index depth = ceil_div(ready - k, ceil_div(ready - k, depth_));
      take_out(block, {k, depth}, ready);
      k += depth;
    }

    if (row == col) {
      factor_diagonal(block);
    } else {
      rows_done_.wait_for(step, step + 1);
      if (row > col)
        solve_for_l(block);
      else
        solve_for_u(block);
    }
    if (row <= col) cols_done_.publish(col, step + 1);
    if (row >= col) rows_done_.publish(row, step + 1);
  }

  /// Subtracts one slab of LU from a part. The factors are final up to index `ready`.
  [[gnu::noinline]] void take_out(Part part, Slab slab, Index ready) const {
    const Index end = slab.k + slab.depth;
    const Matrix<const T> upcoming =
        packed_u(end, part.left).memory(std::min(slab.depth, ready - end), part.cols());
    multiply_block<T>(General<T>{A_.block(0, 0, A_.rows(), ready)}, slab,
                      packed_u(slab.k, part.left), {-1, 1}, A_, part, {upcoming});
  }

  /// The same method within the block, by narrow bands.
  void factor_diagonal(Part block) const {
    for (Index first = block.top; first < block.bottom; first += unit) {
      const Index end = std::min(first + unit, block.bottom);
      const Part below{end, block.bottom, first, end}, beside{first, end, end, block.right};
      const Slab earlier{block.top, first - block.top};
      if (earlier.depth > 0) take_out({first, block.bottom, first, end, cells}, earlier, first);
      eliminate<method>(cells_of({first, end, first, end}));
      if (end == block.bottom) break;
      solve_for_l(below);
      if (!is_lu) continue;
      if (earlier.depth > 0) take_out(beside, earlier, first);
      solve_for_u(beside);
    }
  }

  void solve_for_u(Part part) const {
    const Panels<T> X = packed_u(part.top, part.left);
    pack<T>(cells_of(part), X);
    solve<T>(cells_of({part.top, part.bottom, part.top, part.bottom}), Diagonal::ones, X,
             part.cols());
    unpack(X, cells_of(part), false);
  }

  /// LU = A is solved as UᵀLᵀ = Aᵀ.
  void solve_for_l(Part part) const {
    const Panels<T> X = is_lu ? Panels<T>{transposes_[omp_get_thread_num()], side_ * tile_cols<T>}
                              : packed_u(part.left, part.top);
    pack(transposed(cells_of(part)), X);
    solve<T>({cells_of({part.left, part.right, part.left, part.right}), is_lu}, Diagonal::stored, X,
             part.rows());
    unpack(X, cells_of(part), true);
  }

  Matrix<T> A_;
  Index side_, blocks_, depth_;
  Matrix<T> packed_, transposes_;
  /// A block row counts its finished blocks of L, and a block column those of U.
  Progress tickets_, rows_done_, cols_done_;
};

template <Method method, class T> void factor(Context& cpu, Matrix<T> A) {
  const Factorisation<method, T> factorisation(cpu, A);
#pragma omp parallel if (factorisation.has_parallel_work())
  factorisation.run();
}

}  // namespace factor_core

/// A ← L and U, with L's unit diagonal implied
template <class T> void lu(Context& cpu, Matrix<T> A) {
  factor_core::factor<factor_core::Method::lu>(cpu, A);
}

/// The lower triangle of A ← L with A = LLᵀ
template <class T> void cholesky(Context& cpu, Matrix<T> A) {
  factor_core::factor<factor_core::Method::cholesky>(cpu, A);
}

}  // namespace openmp
