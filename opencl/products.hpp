// Matrix-vector products. With β = 0, y is not read.
#pragma once

#include "opencl/variant.hpp"

namespace opencl {

template <class T> class Products {
 public:
  explicit Products(Context& gpu) : gpu_(gpu), program_(gpu.shared_program<T>("products")) {}

  /// y ← αAx + βy
  void row_dots(T alpha, Matrix<const T> A, Vector<const T> x, T beta, Vector<T> y) const {
    program_.launch("row_dots", {ceil_div(A.rows(), 4), 64, 4}, alpha, A, x, beta, y);
  }

  /// y ← αAᵀx + βy
  void column_dots(T alpha, Matrix<const T> A, Vector<const T> x, T beta, Vector<T> y) const {
    const Index band = gpu_.knob("band", {128, 32, 512});
    const auto parts = gpu_.scratch<T>(ceil_div(A.rows(), band), A.cols());
    program_.launch("dots_in_bands", {parts.rows() * ceil_div(A.cols(), 32), 32, 8}, A, x, band,
                    parts);
    program_.launch("add_bands", items(A.cols(), 64), alpha, parts, beta, y);
  }

 private:
  Context& gpu_;
  Program program_;
};

}  // namespace opencl
