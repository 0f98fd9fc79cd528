#ifndef COVARIANCE_H
#define COVARIANCE_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef M
#define M POLYBENCH_BY_DATASET(28, 80, 240, 1200, 2600, 6000)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(32, 100, 260, 1400, 3000, 7000)
#endif
#if N < 2
#error "a sample covariance needs N of at least 2"
#endif

#define _PB_M POLYBENCH_LOOP_BOUND(M, m)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
