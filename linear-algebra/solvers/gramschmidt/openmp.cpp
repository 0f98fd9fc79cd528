// Column by column, Gram-Schmidt sweeps the whole matrix for two operations an element. Here a band
// of columns is one task and stays in one core's L2. Each earlier band of Q is taken out of it by
// two matrix products, as soon as that is ready; then the band is orthogonalised in itself.
#include "band.hpp"
#include "openmp/progress.hpp"
#include "problem.hpp"

using namespace gram_schmidt;

template <class T> void gramschmidt(Gramschmidt<T> p, openmp::Context& cpu) {
  constexpr Index width = band_width<T>;
  const Index m = p.A.rows(), n = p.A.cols(), rank = std::min(m, n);
  const Index height = round_up(m, tile_rows), bases = ceil_div(rank, width);
  const auto work = cpu.scratch<T>(cpu.threads(), height * width);
  const auto columns = cpu.scratch<T>(bases, height, width);
  const auto overlaps = cpu.scratch<T>(bases, width, width);
  const openmp::Progress tickets(cpu, 1), bases_done(cpu, 1);

#pragma omp parallel if (n > 4 * width)
  for (Index band = tickets.take_ticket(); band * width < n; band = tickets.take_ticket()) {
    const Index left = band * width, cols = std::min(width, n - left);
    const auto part_of_r = [&](Index basis) {
      return p.R.block(basis * width, left, std::min(width, rank - basis * width), cols);
    };
    const Band<T> own(p.A.block(0, left, m, cols), work[omp_get_thread_num()], height);
    // Later bands will wait for this memory to be written, so it is fetched beforehand.
    if (band < bases) std::fill_n(columns[band].data(), columns[band].size(), T(0));

    const Index earlier = std::min(band, bases);
    for (Index basis = 0; basis < earlier; basis++) {
      bases_done.wait_for(0, basis + 1);
      const bool next_is_ready = basis + 1 < std::min(bases_done.reached(0), earlier);
      own.take_out({columns[basis], overlaps[basis]}, part_of_r(basis),
                   next_is_ready ? columns[basis + 1] : Matrix<T>());
    }
    if (band >= bases) continue;

    own.orthogonalise({columns[band], overlaps[band]}, part_of_r(band));
    bases_done.publish(0, band + 1);
    for (Index i = 0; i < m; i++) {
      prefetch(p.Q[std::min(i + rows_ahead, m - 1)] + left, cols);
      std::copy_n(columns[band][i], cols, p.Q[i] + left);
    }
  }
}
POLYBENCH_VARIANT(openmp, gramschmidt);
