#ifndef KERNEL_EXAMPLE_H
#define KERNEL_EXAMPLE_H

/* double, float or int. -DDATA_TYPE=float overrides it, and the code says DATA_TYPE. */
#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

/* Each size at MINI, SMALL, MEDIUM, LARGE, EXTRALARGE and HUGE, unless given as in -DN=500. The
   harness reads these lines too, so they hold six plain numbers. */
#ifndef M
#define M POLYBENCH_BY_DATASET(30, 100, 400, 2000, 4000, 12000)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(40, 120, 450, 2200, 4400, 13000)
#endif

/* The loops' bounds: the function's parameters, or constants under -DPOLYBENCH_USE_SCALAR_LB. */
#define _PB_M POLYBENCH_LOOP_BOUND(M, m)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
