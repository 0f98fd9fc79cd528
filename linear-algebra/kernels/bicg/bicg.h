#ifndef BICG_H
#define BICG_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef M
#define M POLYBENCH_BY_DATASET(38, 116, 390, 1900, 1800, 12000)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(42, 124, 410, 2100, 2200, 13000)
#endif

#define _PB_M POLYBENCH_LOOP_BOUND(M, m)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
