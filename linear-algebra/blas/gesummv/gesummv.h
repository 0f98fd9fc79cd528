#ifndef GESUMMV_H
#define GESUMMV_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef N
#define N POLYBENCH_BY_DATASET(30, 90, 250, 1300, 2800, 9000)
#endif

#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
