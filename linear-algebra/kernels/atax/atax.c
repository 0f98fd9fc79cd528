/* atax: y = transpose(A) (A x) */
#include "atax.h"

static void make_inputs(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                        DATA_TYPE POLYBENCH_1D(x, N, n)) {
  for (long long i = 0; i < n; i++)
    x[i] = 1 + (DATA_TYPE)i / n;
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      A[i][j] = (DATA_TYPE)((i + j) % n) / (5LL * m);
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_1D(y, N, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("y");
  for (long long i = 0; i < n; i++)
    polybench_dump_value(i, y[i]);
  POLYBENCH_DUMP_END("y");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_atax(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                        DATA_TYPE POLYBENCH_1D(x, N, n), DATA_TYPE POLYBENCH_1D(y, N, n),
                        DATA_TYPE POLYBENCH_1D(tmp, M, m)) {
  int i, j;

#pragma scop
  for (j = 0; j < _PB_N; j++)
    y[j] = SCALAR_VAL(0.0);
  for (i = 0; i < _PB_M; i++) {
    tmp[i] = SCALAR_VAL(0.0);
    for (j = 0; j < _PB_N; j++)
      tmp[i] += A[i][j] * x[j];
    for (j = 0; j < _PB_N; j++)
      y[j] += A[i][j] * tmp[i];
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int m = M, n = N;
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, M, N, m, n);
  POLYBENCH_1D_ARRAY_DECL(x, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(y, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(tmp, DATA_TYPE, M, m);
  make_inputs(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(x));

  polybench_set_program_flops(4.0 * m * n);
  polybench_start_instruments;
  kernel_atax(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(x), POLYBENCH_ARRAY(y),
              POLYBENCH_ARRAY(tmp));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(y)));
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(x);
  POLYBENCH_FREE_ARRAY(y);
  POLYBENCH_FREE_ARRAY(tmp);
  return 0;
}
