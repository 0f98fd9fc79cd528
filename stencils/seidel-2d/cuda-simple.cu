// Cell (i, j) of step t needs only cells with a smaller 4t + 2i + j, so each value of that sum is
// one launch. Neighbouring threads take neighbouring steps, which lie four cells apart in a row.
#include <algorithm>

#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T>
__global__ void relax_wave(Matrix<T> A, Index steps, Index wave, Index steps_in_row) {
  const Index inner = A.rows() - 2;
  const auto [row, nth] = cuda::tile_cell(steps_in_row);
  const Index reach = wave - 2 * row;  // 4t + j − 1
  const Index step = nth + (reach < inner ? 0 : ceil_div(reach - inner + 1, 4));
  const Index i = 1 + row, j = 1 + reach - 4 * step;
  if (row >= inner || step >= steps || j < 1) return;
  A[i][j] = (A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1] + A[i][j - 1] + A[i][j] + A[i][j + 1] +
             A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1]) /
            9;
}

template <class T> void seidel_2d(Seidel2d<T> p) {
  const Index inner = p.A.rows() - 2;
  if (inner < 1) return;
  const Index steps_in_row = std::min(p.steps, ceil_div(inner, 4));
  const unsigned tiles = cuda::tiles(inner, steps_in_row);
  for (Index wave = 0; wave <= 4 * (p.steps - 1) + 3 * (inner - 1); wave++)
    relax_wave<<<tiles, cuda::tile_threads>>>(p.A, p.steps, wave, steps_in_row);
}
POLYBENCH_VARIANT(cuda, seidel_2d);
