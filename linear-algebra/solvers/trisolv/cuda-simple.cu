// Each x[i] needs all before it, so rows go in bands of 32, with a launch for each. A warp a row
// takes off what earlier bands give, and then one warp solves the small triangle on the diagonal.
#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int band = 32;

template <class T> __global__ void solve_band(Trisolv<T> p, Index first, int rows) {
  __shared__ T rest[band];
  const int warp = threadIdx.x / warpSize, lane = cuda::lane();
  T sum = 0;
  for (Index j = lane; j < first; j += warpSize)
    sum += p.L[first + warp][j] * p.x[j];
  sum = cuda::warp_sum(sum);
  if (lane == 0) rest[warp] = p.b[first + warp] - sum;
  __syncthreads();

  if (warp > 0) return;
  T solved = 0;  // x[first + lane], once it is known
  for (int row = 0; row < rows; row++) {
    const T* triangle_row = &p.L[first + row][first];
    const T known = cuda::warp_sum(lane < row ? triangle_row[lane] * solved : T(0));
    if (lane == row) solved = (rest[row] - known) / triangle_row[row];
  }
  if (lane < rows) p.x[first + lane] = solved;
}

template <class T> void trisolv(Trisolv<T> p) {
  const Index n = p.L.rows();
  for (Index first = 0; first < n; first += band) {
    const int rows = n - first < band ? n - first : band;
    solve_band<<<1, rows * 32>>>(p, first, rows);
  }
}
POLYBENCH_VARIANT(cuda, trisolv);
