/* What the headers of this suite's classic programs share: the choice of dataset and element type.

   Before including it, a kernel's header defines POLYBENCH_DEFAULT_TYPE as double, float or int.
   Only a kernel whose default is int can be built with int. */
#ifndef POLYBENCH_KERNEL_H
#define POLYBENCH_KERNEL_H

#include <math.h>
#include <stdio.h>

#include <polybench.h>

/* A size, given for MINI, SMALL, MEDIUM, LARGE, EXTRALARGE and HUGE. The harness reads these lines
   of a kernel's header too, so the six are plain numbers. */
#if defined(MINI_DATASET)
#define POLYBENCH_BY_DATASET(mini, small, medium, large, extralarge, huge) mini
#elif defined(SMALL_DATASET)
#define POLYBENCH_BY_DATASET(mini, small, medium, large, extralarge, huge) small
#elif defined(MEDIUM_DATASET)
#define POLYBENCH_BY_DATASET(mini, small, medium, large, extralarge, huge) medium
#elif defined(EXTRALARGE_DATASET)
#define POLYBENCH_BY_DATASET(mini, small, medium, large, extralarge, huge) extralarge
#elif defined(HUGE_DATASET)
#define POLYBENCH_BY_DATASET(mini, small, medium, large, extralarge, huge) huge
#else
#define POLYBENCH_BY_DATASET(mini, small, medium, large, extralarge, huge) large
#endif

#ifndef DATA_TYPE
#if defined(DATA_TYPE_IS_FLOAT)
#define DATA_TYPE float
#elif defined(DATA_TYPE_IS_DOUBLE)
#define DATA_TYPE double
#elif defined(DATA_TYPE_IS_INT)
#define DATA_TYPE int
#else
#define DATA_TYPE POLYBENCH_DEFAULT_TYPE
#endif
#endif

/* The preprocessor can compare numbers but not type names. */
#define POLYBENCH_KIND_float 1
#define POLYBENCH_KIND_double 2
#define POLYBENCH_KIND_int 3
#define POLYBENCH_KIND_EXPANDED(type) POLYBENCH_KIND_##type
#define POLYBENCH_KIND(type) POLYBENCH_KIND_EXPANDED(type)

#if POLYBENCH_KIND(DATA_TYPE) == POLYBENCH_KIND_float
#define DATA_PRINTF_MODIFIER "%0.2f "
#define SCALAR_VAL(x) x##f
#define SQRT_FUN(x) sqrtf(x)
#define EXP_FUN(x) expf(x)
#define POW_FUN(x, y) powf(x, y)
#elif POLYBENCH_KIND(DATA_TYPE) == POLYBENCH_KIND_double
#define DATA_PRINTF_MODIFIER "%0.2f "
#define SCALAR_VAL(x) x
#define SQRT_FUN(x) sqrt(x)
#define EXP_FUN(x) exp(x)
#define POW_FUN(x, y) pow(x, y)
#elif POLYBENCH_KIND(DATA_TYPE) != POLYBENCH_KIND_int
#error "DATA_TYPE must be float, double or int"
#elif POLYBENCH_KIND(POLYBENCH_DEFAULT_TYPE) != POLYBENCH_KIND_int
#error "this kernel computes with fractions, so int makes no sense: use float or double"
#else
#define DATA_PRINTF_MODIFIER "%d "
#define SCALAR_VAL(x) x
#endif

/* One value of a dump. A line ends before each value whose wrap number is a multiple of 20. */
static inline void polybench_dump_value(long long wrap, DATA_TYPE value) {
  if (wrap % 20 == 0) fputc('\n', POLYBENCH_DUMP_TARGET);
  fprintf(POLYBENCH_DUMP_TARGET, DATA_PRINTF_MODIFIER, value);
}

#endif
