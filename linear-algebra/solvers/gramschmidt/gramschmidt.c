/* gramschmidt: A = Q R by modified Gram-Schmidt */
#include "gramschmidt.h"

static void make_inputs(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                        DATA_TYPE POLYBENCH_2D(R, N, N, n, n)) {
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      A[i][j] = (DATA_TYPE)(i * j % m) / m * 100 + 10;
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      R[i][j] = 0;
}

static void dump_outputs(int m, int n, DATA_TYPE POLYBENCH_2D(R, N, N, n, n),
                         DATA_TYPE POLYBENCH_2D(Q, M, N, m, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("R");
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * n + j, R[i][j]);
  POLYBENCH_DUMP_END("R");
  POLYBENCH_DUMP_BEGIN("Q");
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * n + j, Q[i][j]);
  POLYBENCH_DUMP_END("Q");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_gramschmidt(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                               DATA_TYPE POLYBENCH_2D(R, N, N, n, n),
                               DATA_TYPE POLYBENCH_2D(Q, M, N, m, n)) {
  int i, j, k;
  DATA_TYPE squares;

#pragma scop
  for (k = 0; k < _PB_N; k++) {
    squares = SCALAR_VAL(0.0);
    for (i = 0; i < _PB_M; i++)
      squares += A[i][k] * A[i][k];
    R[k][k] = SQRT_FUN(squares);
    for (i = 0; i < _PB_M; i++)
      Q[i][k] = A[i][k] / R[k][k];
    for (j = k + 1; j < _PB_N; j++) {
      R[k][j] = SCALAR_VAL(0.0);
      for (i = 0; i < _PB_M; i++)
        R[k][j] += Q[i][k] * A[i][j];
      for (i = 0; i < _PB_M; i++)
        A[i][j] -= Q[i][k] * R[k][j];
    }
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int m = M, n = N, rank = m < n ? m : n;
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, M, N, m, n);
  POLYBENCH_2D_ARRAY_DECL(R, DATA_TYPE, N, N, n, n);
  POLYBENCH_2D_ARRAY_DECL(Q, DATA_TYPE, M, N, m, n);
  make_inputs(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(R));

  polybench_set_program_flops(2.0 * m * rank * (2.0 * n - rank + 0.5));
  polybench_start_instruments;
  kernel_gramschmidt(m, n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(R), POLYBENCH_ARRAY(Q));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(m, n, POLYBENCH_ARRAY(R), POLYBENCH_ARRAY(Q)));
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(R);
  POLYBENCH_FREE_ARRAY(Q);
  return 0;
}
