// Cell (i, j) of step t needs only cells with a smaller 4t + 2i + j, so each value of that sum is
// one launch. Neighbouring threads take neighbouring steps, which lie four cells apart in a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void seidel_2d(Seidel2d<T> p) {
  const Index n = p.A.rows(), inner = n - 2, steps = p.steps;
  if (inner < 1) return;
  T* A = p.A.data();
#pragma omp target data map(tofrom : A[0 : n * n])
  for (Index wave = 0; wave <= 4 * (steps - 1) + 3 * (inner - 1); wave++) {
    const Index first_step = wave < 3 * inner ? 0 : (wave - 3 * (inner - 1)) / 4;
    const Index end_step = wave / 4 < steps ? wave / 4 + 1 : steps;
#pragma omp target teams distribute parallel for collapse(2)
    for (Index i = 1; i < n - 1; i++)
      for (Index step = first_step; step < end_step; step++) {
        const Index j = 1 + wave - 4 * step - 2 * (i - 1), at = i * n + j;
        if (j >= 1 && j < n - 1)
          A[at] = (A[at - n - 1] + A[at - n] + A[at - n + 1] + A[at - 1] + A[at] + A[at + 1] +
                   A[at + n - 1] + A[at + n] + A[at + n + 1]) /
                  9;
      }
  }
}

POLYBENCH_VARIANT(offload, seidel_2d);
