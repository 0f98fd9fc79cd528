#ifndef DOITGEN_H
#define DOITGEN_H

#define POLYBENCH_DEFAULT_TYPE double
#include <polybench_kernel.h>

#ifndef NQ
#define NQ POLYBENCH_BY_DATASET(8, 20, 40, 140, 220, 440)
#endif
#ifndef NR
#define NR POLYBENCH_BY_DATASET(10, 25, 50, 150, 250, 500)
#endif
#ifndef NP
#define NP POLYBENCH_BY_DATASET(12, 30, 60, 160, 270, 540)
#endif

#define _PB_NQ POLYBENCH_LOOP_BOUND(NQ, nq)
#define _PB_NR POLYBENCH_LOOP_BOUND(NR, nr)
#define _PB_NP POLYBENCH_LOOP_BOUND(NP, np)

#endif
