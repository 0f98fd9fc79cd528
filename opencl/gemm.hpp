// The GEMM that the dense kernels and the factorisations share.
#pragma once

#include "harness/api/operand.hpp"
#include "opencl/variant.hpp"

namespace opencl {

enum class Cells { all, lower_triangle };

template <class T> class Multiplier {
 public:
  explicit Multiplier(Context& gpu)
      : cells_(gpu.knob("cells", {4, 8})),
        program_(gpu.shared_program<T>("gemm", {{"CELLS", cells_}})) {}

  /// C ← αAB + βC. With β = 0, C is not read.
  void operator()(T alpha, polybench::Operand<T> A, polybench::Operand<T> B, T beta, Matrix<T> C,
                  Cells cells = Cells::all) const {
    const Groups groups{ceil_div(C.rows(), 16 * cells_) * ceil_div(C.cols(), 16 * cells_), 16, 16};
    program_.launch("multiply", groups, alpha, A.stored, A.is_transposed, B.stored, B.is_transposed,
                    beta, C, cells == Cells::lower_triangle);
  }

 private:
  Index cells_;
  Program program_;
};

}  // namespace opencl
