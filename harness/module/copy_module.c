/* Turns a user's classic program into a module. It is compiled as C, C++ or CUDA.

   POLYBENCH_SOURCE     the program, as a quoted path. The harness has added a POLYBENCH_ENTRY to it
   POLYBENCH_TYPE       float, double or int, and POLYBENCH_TYPES, its mark in the manifest
   POLYBENCH_BACKEND    "seq", "openmp" or "cuda"
   POLYBENCH_HOST_ARRAYS  if it is CUDA that makes its own copies */
#include "harness/api/manifest.h"

#ifdef __cplusplus
#define POLYBENCH_EXTERN extern "C"
#else
#define POLYBENCH_EXTERN
#endif

#ifdef POLYBENCH_HOST_ARRAYS
POLYBENCH_MANIFEST(POLYBENCH_TYPES, POLYBENCH_CLASSIC_WITH_COPIES, POLYBENCH_BACKEND);
#else
POLYBENCH_MANIFEST(POLYBENCH_TYPES, POLYBENCH_CLASSIC, POLYBENCH_BACKEND);
#endif

/* An array that the function wants and the kernel lacks. */
__attribute__((unused)) static void* polybench_grown(void** data, __SIZE_TYPE__* had,
                                                     __SIZE_TYPE__ bytes) {
  if (bytes <= *had) return *data;
#if defined(__CUDACC__) && !defined(POLYBENCH_HOST_ARRAYS)
  cudaMallocManaged(data, bytes);
#else
  __builtin_free(*data);
  *data = __builtin_calloc(1, bytes);
#endif
  *had = bytes;
  return *data;
}
#define POLYBENCH_SCRATCH(name, bytes) \
  static void* name;                   \
  static __SIZE_TYPE__ name##_bytes;   \
  polybench_grown(&name, &name##_bytes, bytes)

/* The kernel is inlined into a call with constant sizes, as it is in the program's main. Polyhedral
   compilers do far worse without that. An array of another shape must not pass. */
#ifdef __cplusplus
#define POLYBENCH_STRICTLY
#else
#define POLYBENCH_STRICTLY _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")
#endif
#define POLYBENCH_JOIN_EXPANDED(a, b) a##b
#define POLYBENCH_JOIN(a, b) POLYBENCH_JOIN_EXPANDED(a, b)
#define POLYBENCH_ENTRY(...)                                                        \
  POLYBENCH_STRICTLY                                                                \
  __attribute__((flatten)) static void polybench_entry(__VA_ARGS__);                \
  POLYBENCH_EXTERN POLYBENCH_EXPORT void (*const POLYBENCH_JOIN(                    \
      polybench_classic_, POLYBENCH_TYPE))(void) = (void (*)(void))polybench_entry; \
  static void polybench_entry(__VA_ARGS__)

/* Unused and inline, so that the kernel is left with one caller. */
#define main(...) static inline __attribute__((unused)) polybench_classic_main(__VA_ARGS__)
#include POLYBENCH_SOURCE
