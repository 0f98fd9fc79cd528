// Limited by arithmetic. With A's zeros and ones written out, it is the shared GEMM on a copy of B:
// twice the operations, but in one launch of equal tiles.
#include "opencl/gemm.hpp"
#include "problem.hpp"

template <class T> void trmm(Trmm<T> p, opencl::Context& gpu) {
  const opencl::Multiplier<T> multiply(gpu);
  const auto whole = gpu.scratch<T>(p.A.rows(), p.A.cols()),
             old_B = gpu.scratch<T>(p.B.rows(), p.B.cols());
  gpu.program<T>().launch("write_out", opencl::tiles(whole.rows(), whole.cols()), p.A, whole);
  gpu.copy(p.B, old_B);
  multiply(p.alpha, transposed(whole), old_B, 0, p.B);
}
POLYBENCH_VARIANT(opencl, trmm);
