// Limited by memory: there are two multiplications for each element of A. Since y is the sum of A's
// rows, each weighted by its own dot product with x, A needs to be read only once. One loop takes
// the dots of a few new rows and adds the rows before them, which are still in cache, so that
// memory is never left idle.
#include "openmp/row_streams.hpp"
#include "problem.hpp"

using openmp::Simd;

/// Adds `Streams` runs of `each` rows, from row `begin` on.
template <int Streams, class T> void add_rows(Atax<T> p, Index begin, Index each, T* sums) {
  if (each == 0) return;
  Simd<T> weights[Streams] = {};
  for (Index i = 0; i <= each; i++) {
    // Past either end of a run, the nearest row stands in, to no effect.
    const T *fresh = p.A[begin + std::min(i, each - 1)],
            *earlier = p.A[begin + std::max<Index>(i - 1, 0)];
    const Index apart = each * p.A.stride();
    Simd<T> dots[Streams] = {};
    openmp::along_rows<T>(p.A.cols(), p.A.stride(), [&](auto columns) {
      const Simd<T> factor = columns.load(p.x.data());
      Simd<T> sum = columns.load(sums);
      for (int s = 0; s < Streams; s++) {
        dots[s] += columns.stream(fresh + s * apart) * factor;
        sum += weights[s] * columns.load(earlier + s * apart);
      }
      columns.store(sums, sum);
    });
    for (int s = 0; s < Streams; s++)
      weights[s] = openmp::sum_of(dots[s]);
  }
}

template <class T> void atax(Atax<T> p, openmp::Context& cpu) {
  const auto add_band = [=](Index begin, Index end, T* sums) {
    const Index left_over = (end - begin) % openmp::streams;
    add_rows<openmp::streams>(p, begin, (end - begin) / openmp::streams, sums);
    add_rows<1>(p, end - left_over, left_over, sums);
  };
  openmp::sum_columns<T>(cpu, p.A.rows(), p.A.cols(), add_band,
                         [=](Index j, T sum) { p.y[j] = sum; });
}
POLYBENCH_VARIANT(openmp, atax);
