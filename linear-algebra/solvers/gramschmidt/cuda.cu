// Limited by latency: each column needs a sum over all its rows, after the column before it. Short
// columns keep that chain inside one block for most of the way (chain.cuh). Long ones are shared
// among blocks, a panel at a time, and the GEMM core updates the rest (panels.cuh).
#include "chain.cuh"
#include "panels.cuh"

template <class T> void gramschmidt(Gramschmidt<T> p, cuda::Context& gpu) {
  const Index m = p.A.rows();
  if (gpu.knob("chain", {1, 0}) == 1) {
    if (m <= 1024) return chain::factorise<4, 8>(p, gpu);
    if (m <= 2048) return chain::factorise<8, 8>(p, gpu);
  }
  if (gpu.knob("rows_a_warp", {8, 32}) == 8) return panels::factorise<8>(p, gpu);
  panels::factorise<32>(p, gpu);
}
POLYBENCH_VARIANT(cuda, gramschmidt);
