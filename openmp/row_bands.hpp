// How the threads share a pass over a matrix. Each has a band of rows, and then helps with others.
#pragma once

#include "openmp/row_streams.hpp"
#include "openmp/team.hpp"

namespace openmp {

template <class T> class RowBands {
 public:
  RowBands(Context& cpu, Index rows, Index cols)
      : cpu_(cpu),
        rows_(rows),
        cols_(cols),
        most_(rows * cols < least_shared_size
                  ? 1
                  : std::clamp<Index>(rows / streams, 1, cpu.threads())),
        team_(most_ == cpu.threads() ? Team::for_bytes(cpu, 1.0 * sizeof(T) * rows * cols)
                                     : Team()) {}

  /// Calls `visit(groups)` for all rows, on any thread.
  void each(auto visit, int step = 1) const {
    if (most_ == 1) return visit(RowGroups{{0, rows_, step}});
#pragma omp parallel
    offer_own_and_help(visit, step);
  }

  /// As `each`, for `add(groups, sums)` that adds to the running thread's own sum of each column.
  /// Then calls `use(j, total)` for each column.
  void sum_columns(auto add, auto use) const {
    constexpr Index line_pair = 128 / sizeof(T);
    const auto sums = cpu_.scratch<T>(most_, round_up(cols_, line_pair));
    const auto total_strip = [&](Index first, Index end) {
      for (Index band = 1, count = bands(); band < count; band++)
        for (Index j = first; j < end; j++)
          sums[0][j] += sums[band][j];
      for (Index j = first; j < end; j++)
        use(j, sums[0][j]);
    };
    if (most_ == 1) {
      std::fill_n(sums[0], cols_, 0);
      add(RowGroups{{0, rows_}}, sums[0]);
      return total_strip(0, cols_);
    }
    const Index strip = round_up(ceil_div(cols_, cpu_.threads()), line_pair);
#pragma omp parallel
    {
      if (omp_get_thread_num() < most_) std::fill_n(sums[omp_get_thread_num()], cols_, 0);
      offer_own_and_help([&](RowGroups groups) { add(groups, sums[omp_get_thread_num()]); }, 1);
#pragma omp barrier
#pragma omp for schedule(static) nowait
      for (Index first = 0; first < cols_; first += strip)
        total_strip(first, std::min(first + strip, cols_));
    }
  }

 private:
  /// Starting a team takes longer than a smaller matrix does.
  static constexpr Index least_shared_size = 8000;

  Index bands() const { return std::min<Index>(most_, omp_get_num_threads()); }

  void offer_own_and_help(const auto& visit, int step) const {
    const Index own = omp_get_thread_num(), count = bands();
    if (own >= count) return;
    const Band band{rows_ * own / count, rows_ * (own + 1) / count, step};
    team_.offer(band.groups(), [&](Index first, Index end) { visit(RowGroups{band, first, end}); });
    team_.help();
  }

  Context& cpu_;
  /// `most_` threads get a band. They help each other only if that is all of them.
  Index rows_, cols_, most_;
  Team team_;
};

}  // namespace openmp
