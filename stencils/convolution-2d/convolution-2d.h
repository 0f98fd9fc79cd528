#ifndef CONVOLUTION_2D_H
#define CONVOLUTION_2D_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef NI
#define NI POLYBENCH_BY_DATASET(30, 90, 400, 4000, 8000, 11000)
#endif
#ifndef NJ
#define NJ POLYBENCH_BY_DATASET(40, 120, 500, 4200, 8400, 12000)
#endif

#define _PB_NI POLYBENCH_LOOP_BOUND(NI, ni)
#define _PB_NJ POLYBENCH_LOOP_BOUND(NJ, nj)

#endif
