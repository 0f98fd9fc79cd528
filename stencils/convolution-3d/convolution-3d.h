#ifndef CONVOLUTION_3D_H
#define CONVOLUTION_3D_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef NI
#define NI POLYBENCH_BY_DATASET(10, 20, 60, 240, 380, 480)
#endif
#ifndef NJ
#define NJ POLYBENCH_BY_DATASET(12, 22, 64, 256, 400, 500)
#endif
#ifndef NK
#define NK POLYBENCH_BY_DATASET(14, 24, 68, 272, 420, 520)
#endif

#define _PB_NI POLYBENCH_LOOP_BOUND(NI, ni)
#define _PB_NJ POLYBENCH_LOOP_BOUND(NJ, nj)
#define _PB_NK POLYBENCH_LOOP_BOUND(NK, nk)

#endif
