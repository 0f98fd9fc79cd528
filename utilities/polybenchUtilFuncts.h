/* The comparison helpers that programs of polybenchGpu and PolyBench-ACC include. */
#ifndef POLYBENCH_UTIL_FUNCTS_H
#define POLYBENCH_UTIL_FUNCTS_H

#include <math.h>
#include <string.h>

#define SMALL_FLOAT_VAL 1e-8f

static inline float absVal(float value) { return value < 0 ? -value : value; }

/* Looks at the bits, because -ffast-math turns isfinite() into "true". */
static inline int polybench_is_finite(double value) {
  volatile double opaque = value;
  const double copy = opaque;
  unsigned long long bits;
  memcpy(&bits, &copy, sizeof bits);
  return (bits >> 52 & 0x7ff) != 0x7ff;
}

/* The difference as a percentage of the reference; 0 when both are under 0.01 in magnitude.
 * Callers test "> threshold", which NaN would pass, so anything not finite gives infinity. */
static inline float percentDiff(double reference, double value) {
  if (!polybench_is_finite(reference) || !polybench_is_finite(value)) return (float)HUGE_VAL;
  const double scale = fabs(reference);
  if (scale < 0.01 && fabs(value) < 0.01) return 0;
  return (float)(100 * fabs(value - reference) /
                 (scale > SMALL_FLOAT_VAL ? scale : SMALL_FLOAT_VAL));
}

#endif /* POLYBENCH_UTIL_FUNCTS_H */
