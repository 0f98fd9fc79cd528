// cuBLAS's products of symmetric and triangular matrices, which are stored in the lower triangle.
// In cuBLAS's column-major view that is the upper one, and a factor on the left is on the right.
#pragma once

#include "cuda/cublas.cuh"

namespace cublas {

/// C ← αAB + βC, with A symmetric
template <class T>
void symm(cuda::Context& gpu, T alpha, Matrix<const T> A, Matrix<const T> B, T beta, Matrix<T> C) {
  check(routine<T>(cublasSsymm, cublasDsymm)(handle(gpu), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER,
                                             C.cols(), C.rows(), &alpha, A.data(), A.stride(),
                                             B.data(), B.stride(), &beta, C.data(), C.stride()));
}

/// The lower triangle of C ← αAAᵀ + βC
template <class T> void syrk(cuda::Context& gpu, T alpha, Operand<T> A, T beta, Matrix<T> C) {
  check(routine<T>(cublasSsyrk, cublasDsyrk)(
      handle(gpu), CUBLAS_FILL_MODE_UPPER, transposed_if(!A.is_transposed), C.rows(), A.cols(),
      &alpha, A.stored.data(), A.stored.stride(), &beta, C.data(), C.stride()));
}

/// The lower triangle of C ← αABᵀ + αBAᵀ + βC
template <class T>
void syr2k(cuda::Context& gpu, T alpha, Matrix<const T> A, Matrix<const T> B, T beta, Matrix<T> C) {
  check(routine<T>(cublasSsyr2k, cublasDsyr2k)(handle(gpu), CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T,
                                               C.rows(), A.cols(), &alpha, A.data(), A.stride(),
                                               B.data(), B.stride(), &beta, C.data(), C.stride()));
}

/// C ← αAB, with A triangular and ones implied on its diagonal
template <class T>
void unit_trmm(cuda::Context& gpu, T alpha, Operand<T> A, Matrix<const T> B, Matrix<T> C) {
  check(routine<T>(cublasStrmm, cublasDtrmm)(
      handle(gpu), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, transposed_if(A.is_transposed),
      CUBLAS_DIAG_UNIT, C.cols(), C.rows(), &alpha, A.stored.data(), A.stored.stride(), B.data(),
      B.stride(), C.data(), C.stride()));
}

}  // namespace cublas
