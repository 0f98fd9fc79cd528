// Limited by memory: there is one multiplication for each element. Each thread reads its rows of
// both matrices as a few long streams.
#include "openmp/row_bands.hpp"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p, openmp::Context& cpu) {
  openmp::RowBands<T>(cpu, p.A.rows(), 2 * p.A.cols()).each([=](openmp::RowGroups groups) {
    openmp::row_dots(p.A, groups, p.x.data(), [=](Index i, T dot) { p.y[i] = p.alpha * dot; });
    openmp::row_dots(p.B, groups, p.x.data(), [=](Index i, T dot) { p.y[i] += p.beta * dot; });
  });
}
POLYBENCH_VARIANT(openmp, gesummv);
