// One thread a cell. The cache serves the reads that neighbouring threads have in common. B goes to
// the GPU too, since its border must stay.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_2d(Convolution2d<T> p) {
  const Index ni = p.A.rows(), nj = p.A.cols();
  if (ni < 3 || nj < 3) return;
  const T *w = p.w.data(), *A = p.A.data();
  T* B = p.B.data();
#pragma acc data copyin(w[0 : 9], A[0 : ni * nj]) copy(B[0 : ni * nj])
  {
#pragma acc parallel loop collapse(2)
    for (Index i = 1; i < ni - 1; i++)
      for (Index j = 1; j < nj - 1; j++) {
        T sum = 0;
        for (int a = 0; a < 3; a++)
          for (int b = 0; b < 3; b++)
            sum += w[a * 3 + b] * A[(i + a - 1) * nj + j + b - 1];
        B[i * nj + j] = sum;
      }
  }
}

POLYBENCH_VARIANT(offload, convolution_2d);
