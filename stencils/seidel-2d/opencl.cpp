// Limited by the chain of cells that wait for each other, and a launch for each link would cost
// more than its work. In the coordinates t, i + t and j + i + 2t, a cell needs only cells that lie
// no further on in any of the three. So tiles in these coordinates do too, and a launch takes a
// whole wave of them: those whose three numbers have the same sum.
#include "opencl/variant.hpp"
#include "problem.hpp"

/// A tile has `side` steps of `side` rows, and `length` cells of each.
constexpr Index side = 16, length = 64;

template <class T> void seidel_2d(Seidel2d<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>({{"SIDE", side}, {"LENGTH", length}});
  const Index inner = p.A.rows() - 2;
  if (inner < 1) return;
  // The wave of the interior's cell (i, j) in step t.
  const auto wave_of = [](Index t, Index i, Index j) {
    return t / side + (i + t) / side + (j + i + 2 * t) / length;
  };
  const auto last_wave_of = [&](Index pass) {
    return wave_of(std::min((pass + 1) * side, p.steps) - 1, inner - 1, inner - 1);
  };
  const Index passes = ceil_div(p.steps, side), bands = ceil_div(inner + side - 1, side);
  for (Index wave = 0, first = 0, end = 0; first < passes; wave++) {
    while (end < passes && wave_of(end * side, 0, 0) <= wave)
      end++;
    program.launch("relax_tiles", {(end - first) * bands, side * side}, p.A, p.steps, wave, first,
                   bands);
    while (first < passes && last_wave_of(first) <= wave)
      first++;
  }
}
POLYBENCH_VARIANT(opencl, seidel_2d);
