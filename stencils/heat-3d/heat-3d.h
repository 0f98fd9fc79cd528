#ifndef HEAT_3D_H
#define HEAT_3D_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef TSTEPS
#define TSTEPS POLYBENCH_BY_DATASET(20, 40, 100, 500, 1000, 100)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(10, 20, 40, 120, 200, 400)
#endif

#define _PB_TSTEPS POLYBENCH_LOOP_BOUND(TSTEPS, tsteps)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
