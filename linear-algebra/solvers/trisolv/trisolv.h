#ifndef TRISOLV_H
#define TRISOLV_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef N
#define N POLYBENCH_BY_DATASET(40, 120, 400, 2000, 4000, 16000)
#endif

#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
