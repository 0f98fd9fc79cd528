// Limited by memory: there is one multiplication for each element. Each thread reads its rows of
// both matrices as a few long streams.
#include "openmp/row_streams.hpp"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p, openmp::Context& cpu) {
  openmp::each_band(cpu, p.A.rows(), 2 * p.A.cols(), [=](Index begin, Index end) {
    openmp::row_dots(p.A, begin, end, p.x.data(), [=](Index i, T dot) { p.y[i] = p.alpha * dot; });
    openmp::row_dots(p.B, begin, end, p.x.data(), [=](Index i, T dot) { p.y[i] += p.beta * dot; });
  });
}
POLYBENCH_VARIANT(openmp, gesummv);
