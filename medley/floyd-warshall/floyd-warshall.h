#ifndef FLOYD_WARSHALL_H
#define FLOYD_WARSHALL_H

#define POLYBENCH_DEFAULT_TYPE int
#include <polybench_kernel.h>

#ifndef N
#define N POLYBENCH_BY_DATASET(60, 180, 500, 2800, 5600, 11200)
#endif

#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
