#ifndef DERICHE_H
#define DERICHE_H

#define POLYBENCH_DEFAULT_TYPE float
#include <polybench_kernel.h>

#ifndef W
#define W POLYBENCH_BY_DATASET(64, 192, 720, 4096, 7680, 15360)
#endif
#ifndef H
#define H POLYBENCH_BY_DATASET(64, 128, 480, 2160, 4320, 8640)
#endif

#define _PB_W POLYBENCH_LOOP_BOUND(W, w)
#define _PB_H POLYBENCH_LOOP_BOUND(H, h)

#endif
