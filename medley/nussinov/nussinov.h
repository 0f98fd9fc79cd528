#ifndef NUSSINOV_H
#define NUSSINOV_H

#define POLYBENCH_DEFAULT_TYPE int
#include <polybench_kernel.h>

#ifndef N
#define N POLYBENCH_BY_DATASET(60, 180, 500, 2500, 5500, 11000)
#endif

#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
