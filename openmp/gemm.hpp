// The GEMM core that the dense kernels share. Arithmetic is the limit, if the operands keep up.
// Each thread owns a part of C. It packs a block of B that then stays in its L2, and runs strips of
// A past it, with a tile of C in the vector registers. What the next strip and the next block need
// is prefetched meanwhile. Threads that finish early take strips from the others.
#pragma once

#include <omp.h>

#include "openmp/gemm/block.hpp"
#include "openmp/variant.hpp"

namespace openmp {

using gemm_core::Cells;
using gemm_core::General;
using gemm_core::Part;
using gemm_core::Scaling;
using polybench::Operand;

/// Whether so many floating-point operations repay the start of a team.
inline bool worth_a_team(double operations) { return operations > 2e5; }

/// The size of the blocks of B. Each is as large as the caches allow, and all are about equal.
template <class T> class Blocking {
 public:
  explicit Blocking(Context& cpu)
      : deepest_(std::min<Index>(cpu.knob("depth", {384, 256}), gemm_core::deepest_slab)),
        elements_(l2_bytes() / 100 * cpu.knob("l2_percent", {40, 25}) / Index{sizeof(T)}) {}

  /// A multiple of `tile_rows`, so that no slab ends within a strip's square on the diagonal.
  Index depth(Index k) const {
    return round_up(ceil_div(k, ceil_div(k, deepest_)), gemm_core::tile_rows);
  }
  Index width(Index n, Index depth) const {
    const Index panels = ceil_div(n, cols), fitting = std::max<Index>(elements_ / depth / cols, 1);
    return ceil_div(panels, ceil_div(panels, fitting)) * cols;
  }
  /// The deepest block of the given width.
  Index depth_for(Index width) const { return std::clamp(elements_ / width, cols, deepest_); }
  /// Room for a block of any B of at most k rows and n columns.
  Index room(Index k, Index n) const {
    const Index depth = round_up(std::min(k, deepest_), gemm_core::tile_rows);
    return std::min(depth * round_up(n, cols), std::max(elements_, depth * cols));
  }

 private:
  /// A small L2 is filled up to twice as far, since narrow blocks mean more passes over A.
  static Index l2_bytes() { return std::clamp<Index>(1 << 20, cache_bytes(2), 2 * cache_bytes(2)); }

  static constexpr Index cols = gemm_core::tile_cols<T>;
  Index deepest_, elements_;
};

/// Products within a parallel region. Make it before the region; then every thread calls it.
template <class T> class Multiplier {
 public:
  /// No B may have more than k rows or n columns. If the `operations` of all the products are
  /// given, every thread must call `help` after them.
  Multiplier(Context& cpu, Index k, Index n, double operations = 0)
      : blocking_(cpu),
        blocks_(cpu.scratch<T>(cpu.threads(), round_up(blocking_.room(k, n), 64))),
        team_(Team::for_operations(cpu, operations)) {}

  /// Takes strips of the other threads' products until those are done.
  void help() const { team_.help(); }

  /// The calling thread's part of C.
  static Part share(Matrix<T> C, Cells cells = Cells::all) {
    return gemm_core::share_of({0, C.rows(), 0, C.cols(), cells}, omp_get_thread_num(),
                               omp_get_num_threads(), gemm_core::tile_rows, lanes<T>);
  }

  /// C ← αAB + βC in one part of C. With β = 0, C is not read. gemm/left.hpp has the kinds of A.
  template <class Left>
  [[gnu::noinline]] void multiply(Scaling<T> scaling, Left A, Operand<T> B, Matrix<T> C, Part part,
                                  int thread = omp_get_thread_num()) const {
    if (part.size() == 0) return;
    const Index depth = blocking_.depth(B.rows()), width = blocking_.width(part.cols(), depth);
    const auto block_at = [&](Index k, Index j) {
      return gemm_core::block_of(B, k, j, std::min(depth, B.rows() - k),
                                 std::min(width, part.right - j));
    };
    for (Index j = part.left; j < part.right; j += width)
      for (Index k = 0; k < B.rows(); k += depth) {
        const Operand<T> block = block_at(k, j);
        const Matrix<const T> upcoming = k + depth < B.rows()     ? block_at(k + depth, j).stored
                                         : j + width < part.right ? block_at(0, j + width).stored
                                                                  : Matrix<const T>();
        const gemm_core::Panels<T> packed{blocks_[thread], block.rows() * gemm_core::tile_cols<T>};
        gemm_core::pack(block, packed);
        const Part columns{part.top, part.bottom, j, j + block.cols(), part.cells};
        gemm_core::multiply_block(A, {k, block.rows()}, packed, scaling, C, columns.trimmed(),
                                  upcoming, team_);
      }
  }

  /// C ← αAB + βC in the calling thread's part of C. No barrier follows.
  void multiply(Scaling<T> scaling, Operand<T> A, Operand<T> B, Matrix<T> C,
                Cells cells = Cells::all) const {
    multiply(scaling, General<T>{A}, B, C, share(C, cells));
  }

 private:
  Blocking<T> blocking_;
  Matrix<T> blocks_;
  Team team_;
};

}  // namespace openmp
