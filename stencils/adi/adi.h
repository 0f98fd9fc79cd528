#ifndef ADI_H
#define ADI_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef TSTEPS
#define TSTEPS POLYBENCH_BY_DATASET(20, 40, 100, 500, 1000, 100)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(20, 60, 200, 1000, 2000, 6000)
#endif

#define _PB_TSTEPS POLYBENCH_LOOP_BOUND(TSTEPS, tsteps)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
