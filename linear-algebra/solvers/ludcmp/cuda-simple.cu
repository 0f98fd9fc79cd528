// Gaussian elimination, with two launches a pivot and the right-hand side as one more column. Then
// one block substitutes backwards.
#include "cuda/variant.cuh"
#include "problem.hpp"

// One thread a row below the pivot.
template <class T> __global__ void make_multipliers(Matrix<T> A, Vector<T> x, Index k) {
  const Index i = k + 1 + cuda::global_x();
  if (i >= A.rows()) return;
  A[i][k] /= A[k][k];
  x[i] -= A[i][k] * x[k];
}

// One thread a cell below and right of the pivot.
template <class T> __global__ void eliminate(Matrix<T> A, Index k) {
  const auto cell = cuda::tile_cell(A.cols() - k - 1);
  const Index i = k + 1 + cell.i, j = k + 1 + cell.j;
  if (i < A.rows() && j < A.cols()) A[i][j] -= A[i][k] * A[k][j];
}

template <class T> __global__ void substitute_backwards(Matrix<T> U, Vector<T> x) {
  for (Index i = U.rows() - 1; i >= 0; i--) {
    T sum = 0;
    for (Index j = i + 1 + threadIdx.x; j < U.cols(); j += blockDim.x)
      sum += U[i][j] * x[j];
    sum = cuda::block_sum(sum);
    if (threadIdx.x == 0) x[i] = (x[i] - sum) / U[i][i];
    __syncthreads();
  }
}

template <class T> void ludcmp(Ludcmp<T> p) {
  const Index n = p.A.rows();
  cuda::check(cudaMemcpyAsync(p.x.data(), p.b.data(), n * sizeof(T), cudaMemcpyDeviceToDevice));
  for (Index k = 0; k < n - 1; k++) {
    const Index left = n - k - 1;
    make_multipliers<<<cuda::blocks(left, 256), 256>>>(p.A, p.x, k);
    eliminate<<<cuda::tiles(left, left), cuda::tile_threads>>>(p.A, k);
  }
  substitute_backwards<<<1, 1024>>>(p.A, p.x);
}
POLYBENCH_VARIANT(cuda, ludcmp);
