/* trmm: B = alpha transpose(A) B, with A unit lower triangular */
#include "trmm.h"

static void make_inputs(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, M, m, m),
                        DATA_TYPE POLYBENCH_2D(B, M, N, m, n)) {
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < m; j++)
      A[i][j] = j < i ? (DATA_TYPE)((i + j) % m) / m : j == i ? 1 : 0;
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      B[i][j] = (DATA_TYPE)((n + i - j) % n) / n;
}

static void dump_outputs(int m, int n, DATA_TYPE POLYBENCH_2D(B, M, N, m, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("B");
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * m + j, B[i][j]);
  POLYBENCH_DUMP_END("B");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_trmm(int m, int n, DATA_TYPE alpha, DATA_TYPE POLYBENCH_2D(A, M, M, m, m),
                        DATA_TYPE POLYBENCH_2D(B, M, N, m, n)) {
  int i, j, k;

#pragma scop
  for (i = 0; i < _PB_M; i++)
    for (j = 0; j < _PB_N; j++) {
      for (k = i + 1; k < _PB_M; k++)
        B[i][j] += A[k][i] * B[k][j];
      B[i][j] *= alpha;
    }
#pragma endscop
}

int main(int argc, char** argv) {
  const int m = M, n = N;
  const DATA_TYPE alpha = SCALAR_VAL(1.5);
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, M, M, m, m);
  POLYBENCH_2D_ARRAY_DECL(B, DATA_TYPE, M, N, m, n);
  make_inputs(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));

  polybench_set_program_flops(1.0 * m * m * n);
  polybench_start_instruments;
  kernel_trmm(m, n, alpha, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(m, n, POLYBENCH_ARRAY(B)));
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(B);
  return 0;
}
