#include "chain.cuh"
#include "panels.cuh"

template <class T> void gramschmidt(Gramschmidt<T> p, cuda::Context& gpu) {
  const Index m = p.A.rows();
  const int way = gpu.knob("way", {0, 1, 2, 3});
  if (way == 0 && m <= 1024) return chain::factorise<4, 8>(p, gpu);
  if (way == 1 && m <= 1024) return chain::factorise<8, 4>(p, gpu);
  if (way <= 1 && m <= 2048) return chain::factorise<8, 8>(p, gpu);
  if (way == 2) return panels::factorise<8>(p, gpu);
  panels::factorise<32>(p, gpu);
}
POLYBENCH_VARIANT(cuda, gramschmidt);
