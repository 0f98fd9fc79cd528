// One thread a cell. The cache serves the reads that neighbouring threads have in common. B goes to
// the GPU too, since its border must stay.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_3d(Convolution3d<T> p) {
  const Index ni = p.A.planes(), nj = p.A.rows(), nk = p.A.cols();
  if (ni < 3 || nj < 3 || nk < 3) return;
  const T *w = p.w.data(), *A = p.A.data();
  T* B = p.B.data();
#pragma omp target data map(to : w[0 : 27], A[0 : ni * nj * nk]) map(tofrom : B[0 : ni * nj * nk])
  {
#pragma omp target teams distribute parallel for collapse(3)
    for (Index i = 1; i < ni - 1; i++)
      for (Index j = 1; j < nj - 1; j++)
        for (Index k = 1; k < nk - 1; k++) {
          T sum = 0;
          for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
              for (int c = 0; c < 3; c++)
                sum += w[(a * 3 + b) * 3 + c] * A[((i + a - 1) * nj + j + b - 1) * nk + k + c - 1];
          B[(i * nj + j) * nk + k] = sum;
        }
  }
}

POLYBENCH_VARIANT(offload, convolution_3d);
