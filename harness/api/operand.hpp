// An input of a matrix product: a matrix as it is stored, or its transpose.
#pragma once

#include <type_traits>

#include "harness/api/view.hpp"

namespace polybench {

template <class T> struct Operand {
  Matrix<const T> stored;
  bool is_transposed = false;

  POLYBENCH_HOST_DEVICE Operand(Matrix<const T> matrix, bool transpose = false)
      : stored(matrix), is_transposed(transpose) {}
  POLYBENCH_HOST_DEVICE Operand(Matrix<T> matrix) : stored(matrix) {}

  POLYBENCH_HOST_DEVICE Index rows() const { return is_transposed ? stored.cols() : stored.rows(); }
  POLYBENCH_HOST_DEVICE Index cols() const { return is_transposed ? stored.rows() : stored.cols(); }
};

template <class T> Operand<std::remove_const_t<T>> transposed(Matrix<T> matrix) {
  return {matrix, true};
}

}  // namespace polybench
