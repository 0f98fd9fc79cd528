#ifndef GEMM_H
#define GEMM_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef NI
#define NI POLYBENCH_BY_DATASET(20, 60, 200, 1000, 2000, 4000)
#endif
#ifndef NJ
#define NJ POLYBENCH_BY_DATASET(25, 70, 220, 1100, 2300, 4600)
#endif
#ifndef NK
#define NK POLYBENCH_BY_DATASET(30, 80, 240, 1200, 2600, 5200)
#endif

#define _PB_NI POLYBENCH_LOOP_BOUND(NI, ni)
#define _PB_NJ POLYBENCH_LOOP_BOUND(NJ, nj)
#define _PB_NK POLYBENCH_LOOP_BOUND(NK, nk)

#endif
