#pragma once

#include "opencl/variant.hpp"

namespace opencl {

template <class T> class Transposer {
 public:
  explicit Transposer(Context& gpu) : program_(gpu.shared_program<T>("transpose")) {}

  void operator()(Matrix<const T> from, Matrix<T> to) const { launch(from, to, false); }
  /// Copies the cells below the diagonal to their places above it.
  void mirror(Matrix<T> A) const { launch(A, A, true); }

 private:
  void launch(Matrix<const T> from, Matrix<T> to, bool mirrors) const {
    program_.launch("transpose", {ceil_div(from.rows(), 32) * ceil_div(from.cols(), 32), 32, 8},
                    from, to, mirrors);
  }

  Program program_;
};

}  // namespace opencl
