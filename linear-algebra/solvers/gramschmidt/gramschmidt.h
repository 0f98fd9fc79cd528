#ifndef GRAMSCHMIDT_H
#define GRAMSCHMIDT_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef M
#define M POLYBENCH_BY_DATASET(20, 60, 200, 1000, 2000, 5200)
#endif
#ifndef N
#define N POLYBENCH_BY_DATASET(30, 80, 240, 1200, 2600, 4000)
#endif

#define _PB_M POLYBENCH_LOOP_BOUND(M, m)
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)

#endif
