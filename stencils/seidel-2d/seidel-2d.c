/* seidel-2d: a nine-point average in place, so that each cell sees the new values before it */
#include "seidel-2d.h"

static void make_inputs(int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n)) {
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      A[i][j] = ((DATA_TYPE)i * (j + 2) + 2) / n;
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("A");
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * n + j, A[i][j]);
  POLYBENCH_DUMP_END("A");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_seidel_2d(int tsteps, int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n)) {
  int t, i, j;

#pragma scop
  for (t = 0; t < _PB_TSTEPS; t++)
    for (i = 1; i < _PB_N - 1; i++)
      for (j = 1; j < _PB_N - 1; j++)
        A[i][j] = (A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1] + A[i][j - 1] + A[i][j] +
                   A[i][j + 1] + A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1]) /
                  9;
#pragma endscop
}

int main(int argc, char** argv) {
  const int tsteps = TSTEPS, n = N;
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, N, N, n, n);
  make_inputs(n, POLYBENCH_ARRAY(A));

  polybench_set_program_flops(9.0 * tsteps * (n - 2) * (n - 2));
  polybench_start_instruments;
  kernel_seidel_2d(tsteps, n, POLYBENCH_ARRAY(A));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(A)));
  POLYBENCH_FREE_ARRAY(A);
  return 0;
}
