// cuSOLVER's factorisations for the `cublas` yardsticks. It is column-major, so to it each of our
// matrices is its own transpose.
#pragma once

#include <cusolverDn.h>

#include "cuda/cublas.cuh"

namespace cusolver {

inline void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  char cause[32];
  std::snprintf(cause, sizeof cause, "status %d", static_cast<int>(status));
  throw cuda::CallFailed("cuSOLVER", cause);
}

struct Library {
  cusolverDnHandle_t handle = nullptr;

  explicit Library(cuda::Context& gpu) {
    // Creating a handle takes longer than a small case, so the process keeps one.
    static const cusolverDnHandle_t of_process = create();
    handle = of_process;
    int major = 0, minor = 0, patch = 0;
    check(cusolverGetProperty(MAJOR_VERSION, &major));
    check(cusolverGetProperty(MINOR_VERSION, &minor));
    check(cusolverGetProperty(PATCH_LEVEL, &patch));
    char text[48];
    std::snprintf(text, sizeof text, "cuSOLVER %d.%d.%d", major, minor, patch);
    gpu.note("solver_library", text);
  }

  static cusolverDnHandle_t create() {
    cusolverDnHandle_t handle = nullptr;
    check(cusolverDnCreate(&handle));
    return handle;
  }
};

inline cusolverDnHandle_t handle(cuda::Context& gpu) { return gpu.shared<Library>(gpu).handle; }

/// Cholesky's factor of the triangle that is `triangle` in column-major order.
template <class T> void potrf(cuda::Context& gpu, cublasFillMode_t triangle, Matrix<T> A) {
  int work = 0;
  check(cublas::routine<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize)(
      handle(gpu), triangle, A.rows(), A.data(), A.stride(), &work));
  T* workspace = gpu.scratch<T>(work + 1).data();
  check(cublas::routine<T>(cusolverDnSpotrf, cusolverDnDpotrf)(handle(gpu), triangle, A.rows(),
                                                               A.data(), A.stride(), workspace,
                                                               work, gpu.scratch<int>(1).data()));
}

// The factors of the transpose have the ones on U's diagonal. This moves them to L's.
template <class T> __global__ void move_unit_diagonal(Matrix<T> A) {
  const auto [i, j] = cuda::tile_cell(A.cols());
  if (i >= A.rows() || j >= A.cols()) return;
  if (j < i) A[i][j] /= A[j][j];
  if (j > i) A[i][j] *= A[i][i];
}

/// A ← L and U. With no array for the pivots, cuSOLVER does not pivot.
template <class T> void lu(cuda::Context& gpu, Matrix<T> A) {
  const Index n = A.rows();
  int work = 0;
  check(cublas::routine<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize)(
      handle(gpu), n, n, A.data(), A.stride(), &work));
  T* workspace = gpu.scratch<T>(work + 1).data();
  check(cublas::routine<T>(cusolverDnSgetrf, cusolverDnDgetrf)(
      handle(gpu), n, n, A.data(), A.stride(), workspace, nullptr, gpu.scratch<int>(1).data()));
  move_unit_diagonal<<<cuda::tiles(n, n), cuda::tile_threads>>>(A);
}

}  // namespace cusolver
