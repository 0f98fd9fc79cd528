// One tall product in place, limited by arithmetic if A's trip through memory is hidden. C4 is
// packed once. A thread copies a band of rows into its cache and multiplies it back into A, while
// the next block of C4 or its next band is prefetched.
#include "openmp/gemm.hpp"
#include "problem.hpp"

using namespace openmp::gemm_core;

/// Where A is much smaller than C4, a copy of it costs less than a packed C4.
template <class T> void multiply_copy(Matrix<T> A, Matrix<const T> C4, openmp::Context& cpu) {
  const auto copy = cpu.scratch<T>(A.rows(), A.cols());
  const openmp::Multiplier<T> core(cpu, {{A.rows(), A.cols(), A.cols()}});
#pragma omp parallel if (core.is_worth_a_team())
  {
#pragma omp for
    for (Index i = 0; i < A.rows(); i++)
      std::copy_n(A[i], A.cols(), copy[i]);
    core.multiply({1, 0}, copy, C4, A);
    core.help();
  }
}

template <class T> void doitgen(Doitgen<T> p, openmp::Context& cpu) {
  const Matrix<T> A = p.rows_of_A();
  if (2 * A.rows() < A.cols()) return multiply_copy(A, p.C4, cpu);
  const Index np = A.cols(), strips = ceil_div(A.rows(), tile_rows);
  const openmp::Blocking<T> blocking(cpu);
  const Index depth = blocking.depth(np), width = blocking.width(np, depth);
  // A C4 of several blocks comes from beyond L2 for each band, which taller bands repay.
  // Otherwise a band stays in L1, but has enough work to repay its start.
  const Index strips_in_l1 = openmp::cache_bytes(1) / 4 / (tile_rows * np * Index{sizeof(T)});
  const Index band =
      tile_rows * (depth >= np && width >= np ? std::max<Index>(strips_in_l1, 2) : 16);
  const Panels<T> packed{cpu.scratch<T>(np * round_up(np, tile_cols<T>)).data(), np * tile_cols<T>};
  const auto copies = cpu.scratch<T>(cpu.threads(), band, np);
  const double operations = 2.0 * A.size() * np;
  const auto team = openmp::Team::for_operations(cpu, operations);

#pragma omp parallel if (openmp::worth_a_team(operations))
  {
#pragma omp for
    for (Index k = 0; k < np; k += tile_rows)
      pack<T>(p.C4.block(k, 0, std::min(tile_rows, np - k), np), packed.from(k, 0));

    team.share_out(strips, [&](Index first_strip, Index end_strip) {
      const Index thread = omp_get_thread_num(), end = std::min(end_strip * tile_rows, A.rows());
      const auto band_at = [&](Index i, Index limit) {
        return A.block(i, 0, std::min(band, limit - i), np);
      };
      for (Index i = first_strip * tile_rows; i < end; i += band) {
        const Matrix<T> rows = band_at(i, end);
        const auto after = [&](Index k, Index j) -> Matrix<const T> {
          if (k >= np) k = 0, j += width;
          if (j >= np) return band_at(i + rows.rows(), team.helps() ? A.rows() : end);
          return packed.from(k, j).memory(std::min(depth, np - k), std::min(width, np - j));
        };
        std::copy_n(rows.data(), rows.size(), copies[thread].data());
        for (Index j = 0; j < np; j += width)
          for (Index k = 0; k < np; k += depth)
            multiply_block<T>(General<T>{copies[thread]}, {k, std::min(depth, np - k)},
                              packed.from(k, j), {1, 0}, rows,
                              {0, rows.rows(), j, std::min(j + width, np)}, {after(k + depth, j)});
      }
    });
  }
}
POLYBENCH_VARIANT(openmp, doitgen);
