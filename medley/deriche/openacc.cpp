// The filter is a recurrence along each line, so one thread filters a row, and then a column.
#include "filter.hpp"
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void deriche(Deriche<T> p, offload::Context& gpu) {
  const Index w = p.imgIn.rows(), h = p.imgIn.cols();
  const Filter<T> filter(p.alpha);
  const T* in = p.imgIn.data();
  T *out = p.imgOut.data(), *rows_done = gpu.scratch<T>(w, h).data();
#pragma acc data copyin(in[0 : w * h]) copyout(out[0 : w * h]) create(rows_done[0 : w * h])
  {
#pragma acc parallel loop firstprivate(filter)
    for (Index i = 0; i < w; i++)
      filter.apply(in + i * h, rows_done + i * h, h, 1);
#pragma acc parallel loop firstprivate(filter)
    for (Index j = 0; j < h; j++)
      filter.apply(rows_done + j, out + j, w, h);
  }
}

POLYBENCH_VARIANT(offload, deriche);
