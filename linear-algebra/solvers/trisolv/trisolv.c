/* trisolv: solves L x = b, with L lower triangular */
#include "trisolv.h"

static void make_inputs(int n, DATA_TYPE POLYBENCH_2D(L, N, N, n, n),
                        DATA_TYPE POLYBENCH_1D(b, N, n)) {
  for (long long i = 0; i < n; i++)
    b[i] = i;
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      L[i][j] = j <= i ? (DATA_TYPE)(i + n - j + 1) * 2 / n : 0;
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_1D(x, N, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("x");
  /* This kernel's dump ends its lines after a value, where the others end them before it. */
  for (long long i = 0; i < n; i++) {
    fprintf(POLYBENCH_DUMP_TARGET, DATA_PRINTF_MODIFIER, x[i]);
    if (i % 20 == 0) fputc('\n', POLYBENCH_DUMP_TARGET);
  }
  POLYBENCH_DUMP_END("x");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_trisolv(int n, DATA_TYPE POLYBENCH_2D(L, N, N, n, n),
                           DATA_TYPE POLYBENCH_1D(x, N, n), DATA_TYPE POLYBENCH_1D(b, N, n)) {
  int i, j;

#pragma scop
  for (i = 0; i < _PB_N; i++) {
    x[i] = b[i];
    for (j = 0; j < i; j++)
      x[i] -= L[i][j] * x[j];
    x[i] /= L[i][i];
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int n = N;
  POLYBENCH_2D_ARRAY_DECL(L, DATA_TYPE, N, N, n, n);
  POLYBENCH_1D_ARRAY_DECL(x, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(b, DATA_TYPE, N, n);
  make_inputs(n, POLYBENCH_ARRAY(L), POLYBENCH_ARRAY(b));

  polybench_set_program_flops(1.0 * n * n);
  polybench_start_instruments;
  kernel_trisolv(n, POLYBENCH_ARRAY(L), POLYBENCH_ARRAY(x), POLYBENCH_ARRAY(b));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(x)));
  POLYBENCH_FREE_ARRAY(L);
  POLYBENCH_FREE_ARRAY(x);
  POLYBENCH_FREE_ARRAY(b);
  return 0;
}
