#ifndef SEIDEL_2D_H
#define SEIDEL_2D_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef TSTEPS
#define TSTEPS POLYBENCH_BY_DATASET(20, 40, 100, 500, 1000, 100)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(40, 120, 400, 2000, 4000, 8000)
#endif

#define _PB_TSTEPS POLYBENCH_LOOP_BOUND(TSTEPS, tsteps)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
