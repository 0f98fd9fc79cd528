/* Turns a classic program into a module that exports its kernel function, for one element type.

   POLYBENCH_SOURCE     the program, as a quoted path
   POLYBENCH_FUNCTION   its kernel function
   POLYBENCH_TYPE       FLOAT, DOUBLE or INT
   POLYBENCH_BACKEND    "seq", or "openmp" if the code has threads

   With POLYBENCH_PARAMETERS and POLYBENCH_ARGUMENTS the kernel is inlined into a call with constant
   sizes, as it is in the classic program's main. Polyhedral compilers do far worse without that. */

/* Unused and inline, so that the kernel is left with one caller. */
#define main(...) static inline __attribute__((unused)) polybench_classic_main(__VA_ARGS__)
#include POLYBENCH_SOURCE
#undef main

#include "harness/api/manifest.h"

#ifdef POLYBENCH_ARGUMENTS
__attribute__((flatten)) static void polybench_entry(POLYBENCH_PARAMETERS) {
  POLYBENCH_FUNCTION(POLYBENCH_ARGUMENTS);
}
#else
#define polybench_entry POLYBENCH_FUNCTION
#endif

#define polybench_classic_FLOAT polybench_classic_float
#define polybench_classic_DOUBLE polybench_classic_double
#define polybench_classic_INT polybench_classic_int
#define POLYBENCH_JOIN_EXPANDED(a, b) a##b
#define POLYBENCH_FOR_TYPE(prefix, type) POLYBENCH_JOIN_EXPANDED(prefix, type)

POLYBENCH_EXPORT void (*const POLYBENCH_FOR_TYPE(polybench_classic_, POLYBENCH_TYPE))(void) =
    (void (*)(void))polybench_entry;

POLYBENCH_MANIFEST(POLYBENCH_FOR_TYPE(POLYBENCH_MANIFEST_, POLYBENCH_TYPE), 1, POLYBENCH_BACKEND);
