/* ludcmp: solves A x = b by factoring A = L U, without pivoting */
#include "ludcmp.h"

/* A = S transpose(S), where S is unit lower triangular and constant down each column below its
   diagonal. So all entries share their first terms, and one running sum serves them all. */
static void make_inputs(int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n),
                        DATA_TYPE POLYBENCH_1D(b, N, n)) {
  for (long long i = 0; i < n; i++)
    b[i] = (DATA_TYPE)(i + 1) / n / 2 + 4;
  DATA_TYPE sum = 0;
  for (long long j = 0; j < n; j++) {
    const DATA_TYPE below = (DATA_TYPE)-j / n + 1;
    A[j][j] = sum + 1;
    for (long long i = j + 1; i < n; i++)
      A[i][j] = A[j][i] = sum + below;
    sum += below * below;
  }
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_1D(x, N, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("x");
  for (long long i = 0; i < n; i++)
    polybench_dump_value(i, x[i]);
  POLYBENCH_DUMP_END("x");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_ludcmp(int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n),
                          DATA_TYPE POLYBENCH_1D(b, N, n), DATA_TYPE POLYBENCH_1D(x, N, n),
                          DATA_TYPE POLYBENCH_1D(y, N, n)) {
  int i, j, k;
  DATA_TYPE rest;

#pragma scop
  for (i = 0; i < _PB_N; i++) {
    for (j = 0; j < i; j++) {
      rest = A[i][j];
      for (k = 0; k < j; k++)
        rest -= A[i][k] * A[k][j];
      A[i][j] = rest / A[j][j];
    }
    for (j = i; j < _PB_N; j++) {
      rest = A[i][j];
      for (k = 0; k < i; k++)
        rest -= A[i][k] * A[k][j];
      A[i][j] = rest;
    }
  }
  for (i = 0; i < _PB_N; i++) {
    rest = b[i];
    for (j = 0; j < i; j++)
      rest -= A[i][j] * y[j];
    y[i] = rest;
  }
  for (i = _PB_N - 1; i >= 0; i--) {
    rest = y[i];
    for (j = i + 1; j < _PB_N; j++)
      rest -= A[i][j] * x[j];
    x[i] = rest / A[i][i];
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int n = N;
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, N, N, n, n);
  POLYBENCH_1D_ARRAY_DECL(b, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(x, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(y, DATA_TYPE, N, n);
  make_inputs(n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(b));

  polybench_set_program_flops(2.0 * n * n * n / 3 + 2.0 * n * n);
  polybench_start_instruments;
  kernel_ludcmp(n, POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(b), POLYBENCH_ARRAY(x), POLYBENCH_ARRAY(y));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(x)));
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(b);
  POLYBENCH_FREE_ARRAY(x);
  POLYBENCH_FREE_ARRAY(y);
  return 0;
}
