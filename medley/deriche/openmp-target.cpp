// The filter is a recurrence along each line, so one thread filters a row, and then a column. There
// are few lines, and small teams spread them over the whole GPU.
#include "filter.hpp"
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void deriche(Deriche<T> p, offload::Context& gpu) {
  const Index w = p.imgIn.rows(), h = p.imgIn.cols();
  const Filter<T> filter(p.alpha);
  const T* in = p.imgIn.data();
  T *out = p.imgOut.data(), *rows_done = gpu.scratch<T>(w, h).data();
#pragma omp target data map(to : in[0 : w * h]) map(from : out[0 : w * h]) \
    map(alloc : rows_done[0 : w * h])
  {
#pragma omp target teams distribute parallel for simd thread_limit(32) firstprivate(filter)
    for (Index i = 0; i < w; i++)
      filter.apply(in + i * h, rows_done + i * h, h, 1);
#pragma omp target teams distribute parallel for simd thread_limit(32) firstprivate(filter)
    for (Index j = 0; j < h; j++)
      filter.apply(rows_done + j, out + j, w, h);
  }
}

POLYBENCH_VARIANT(offload, deriche);
