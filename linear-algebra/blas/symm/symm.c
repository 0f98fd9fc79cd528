/* symm: C = alpha A B + beta C, with A symmetric and stored in its lower triangle */
#include "symm.h"

static void make_inputs(int m, int n, DATA_TYPE POLYBENCH_2D(C, M, N, m, n),
                        DATA_TYPE POLYBENCH_2D(A, M, M, m, m),
                        DATA_TYPE POLYBENCH_2D(B, M, N, m, n)) {
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      C[i][j] = (DATA_TYPE)((i + j) % 100) / m;
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < m; j++)
      A[i][j] = j <= i ? (DATA_TYPE)((i + j) % 100) / m : -999;
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      B[i][j] = (DATA_TYPE)((n + i - j) % 100) / m;
}

static void dump_outputs(int m, int n, DATA_TYPE POLYBENCH_2D(C, M, N, m, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("C");
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * m + j, C[i][j]);
  POLYBENCH_DUMP_END("C");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_symm(int m, int n, DATA_TYPE alpha, DATA_TYPE beta,
                        DATA_TYPE POLYBENCH_2D(C, M, N, m, n),
                        DATA_TYPE POLYBENCH_2D(A, M, M, m, m),
                        DATA_TYPE POLYBENCH_2D(B, M, N, m, n)) {
  int i, j, k;
  DATA_TYPE sum;

#pragma scop
  for (i = 0; i < _PB_M; i++)
    for (j = 0; j < _PB_N; j++) {
      sum = SCALAR_VAL(0.0);
      for (k = 0; k < i; k++) {
        C[k][j] += alpha * B[i][j] * A[i][k];
        sum += B[k][j] * A[i][k];
      }
      C[i][j] = beta * C[i][j] + alpha * B[i][j] * A[i][i] + alpha * sum;
    }
#pragma endscop
}

int main(int argc, char** argv) {
  const int m = M, n = N;
  const DATA_TYPE alpha = SCALAR_VAL(1.5), beta = SCALAR_VAL(1.2);
  POLYBENCH_2D_ARRAY_DECL(C, DATA_TYPE, M, N, m, n);
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, M, M, m, m);
  POLYBENCH_2D_ARRAY_DECL(B, DATA_TYPE, M, N, m, n);
  make_inputs(m, n, POLYBENCH_ARRAY(C), POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));

  polybench_set_program_flops(2.0 * m * m * n);
  polybench_start_instruments;
  kernel_symm(m, n, alpha, beta, POLYBENCH_ARRAY(C), POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(m, n, POLYBENCH_ARRAY(C)));
  POLYBENCH_FREE_ARRAY(C);
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(B);
  return 0;
}
