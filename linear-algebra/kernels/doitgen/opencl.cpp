// Limited by arithmetic. The cube is one tall matrix, and the GEMM reads a copy of it.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void doitgen(Doitgen<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  const Matrix<T> A = p.rows_of_A(), old_A = gpu.scratch<T>(A.rows(), A.cols());
  gpu.copy(A, old_A);
  multiply(1, old_A, p.C4, 0, A);
}
POLYBENCH_VARIANT(opencl, doitgen);
