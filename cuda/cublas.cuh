// cuBLAS for the `cublas` yardsticks: its handle, and the routines that several kernels call.
// cuBLAS is column-major, so to it each of our matrices is its own transpose.
#pragma once

#include <cublas_v2.h>

#include <type_traits>

#include "cuda/variant.cuh"
#include "harness/api/operand.hpp"

namespace cublas {

using polybench::Operand;

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw cuda::CallFailed("cuBLAS", cublasGetStatusString(status));
}

// The default math mode uses the FP64 tensor cores, and never TF32.
struct Library {
  cublasHandle_t handle = nullptr;

  explicit Library(cuda::Context& gpu) {
    // Creating a handle takes longer than a small case, so the process keeps one.
    static const cublasHandle_t of_process = create();
    handle = of_process;
    int version = 0;
    check(cublasGetVersion(handle, &version));
    char text[32];
    std::snprintf(text, sizeof text, "cuBLAS %d.%d.%d", version / 10000, version / 100 % 100,
                  version % 100);
    gpu.note("library", text);
  }

  static cublasHandle_t create() {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    return handle;
  }
};

inline cublasHandle_t handle(cuda::Context& gpu) { return gpu.shared<Library>(gpu).handle; }

/// The routine for T: `cublas::routine<T>(cublasSger, cublasDger)`.
template <class T, class ForFloat, class ForDouble>
auto routine(ForFloat for_float, ForDouble for_double) {
  if constexpr (std::is_same_v<T, float>)
    return for_float;
  else
    return for_double;
}

inline cublasOperation_t transposed_if(bool condition) {
  return condition ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/// y ← αAx + βy
template <class T>
void gemv(cuda::Context& gpu, T alpha, Operand<T> A, Vector<const T> x, T beta, Vector<T> y) {
  check(routine<T>(cublasSgemv, cublasDgemv)(
      handle(gpu), transposed_if(!A.is_transposed), A.stored.cols(), A.stored.rows(), &alpha,
      A.stored.data(), A.stored.stride(), x.data(), 1, &beta, y.data(), 1));
}

/// C ← αAB + βC, as Cᵀ ← αBᵀAᵀ + βCᵀ
template <class T>
void gemm(cuda::Context& gpu, T alpha, Operand<T> A, Operand<T> B, T beta, Matrix<T> C) {
  check(routine<T>(cublasSgemm, cublasDgemm)(
      handle(gpu), transposed_if(B.is_transposed), transposed_if(A.is_transposed), C.cols(),
      C.rows(), A.cols(), &alpha, B.stored.data(), B.stored.stride(), A.stored.data(),
      A.stored.stride(), &beta, C.data(), C.stride()));
}

}  // namespace cublas
