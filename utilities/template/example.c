/* example: y = A x

   A classic program needs only a C compiler. From the top folder, with FILE for this file:
     cc -O3 -I utilities utilities/polybench.c FILE -DPOLYBENCH_TIME -lm */
#include "example.h"

/* An array parameter lists its constant sizes, then the same sizes as variables. */
static void make_inputs(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                        DATA_TYPE POLYBENCH_1D(x, N, n)) {
  for (long long j = 0; j < n; j++)
    x[j] = (DATA_TYPE)(j + 1) / n;
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      A[i][j] = (DATA_TYPE)((i + 3 * j) % 7) / 7;
}

/* Prints every output, so that the compiler cannot drop the work as unused. */
static void dump_outputs(int m, DATA_TYPE POLYBENCH_1D(y, M, m)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("y");
  for (long long i = 0; i < m; i++)
    polybench_dump_value(i, y[i]);
  POLYBENCH_DUMP_END("y");
  POLYBENCH_DUMP_FINISH;
}

/* The harness takes this function, by its name, as the variant seq and as the reference. Its
   parameters are sizes as int, then scalars, then arrays. */
static void kernel_example(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                           DATA_TYPE POLYBENCH_1D(x, N, n), DATA_TYPE POLYBENCH_1D(y, M, m)) {
  int i, j;

  /* For polyhedral compilers: only affine loops and subscripts in here, and no declarations. */
#pragma scop
  for (i = 0; i < _PB_M; i++) {
    y[i] = SCALAR_VAL(0.0);
    for (j = 0; j < _PB_N; j++)
      y[i] += A[i][j] * x[j];
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int m = M, n = N;
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, M, N, m, n);
  POLYBENCH_1D_ARRAY_DECL(x, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(y, DATA_TYPE, M, m);
  make_inputs(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(x));

  /* What -DPOLYBENCH_GFLOPS divides by the time. */
  polybench_set_program_flops(2.0 * m * n);

  /* Empty without -DPOLYBENCH_TIME, _GFLOPS or _PAPI. With _PAPI the call is repeated for each
     counter. */
  polybench_start_instruments;
  kernel_example(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(x), POLYBENCH_ARRAY(y));
  polybench_stop_instruments;
  polybench_print_instruments;

  /* The call is made only under -DPOLYBENCH_DUMP_ARRAYS. It needs argc and argv. */
  polybench_prevent_dce(dump_outputs(m, POLYBENCH_ARRAY(y)));
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(x);
  POLYBENCH_FREE_ARRAY(y);
  return 0;
}
