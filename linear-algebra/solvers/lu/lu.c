/* lu: A becomes L and U with A = L U, without pivoting; L's unit diagonal is implied */
#include "lu.h"

/* A = S transpose(S), where S is unit lower triangular and constant down each column below its
   diagonal. So all entries share their first terms, and one running sum serves them all. */
static void make_inputs(int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n)) {
  DATA_TYPE sum = 0;
  for (long long j = 0; j < n; j++) {
    const DATA_TYPE below = (DATA_TYPE)-j / n + 1;
    A[j][j] = sum + 1;
    for (long long i = j + 1; i < n; i++)
      A[i][j] = A[j][i] = sum + below;
    sum += below * below;
  }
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

static void kernel_lu(int n, DATA_TYPE POLYBENCH_2D(A, N, N, n, n)) {
  int i, j, k;

#pragma scop
  for (i = 0; i < _PB_N; i++) {
    for (j = 0; j < i; j++) {
      for (k = 0; k < j; k++)
        A[i][j] -= A[i][k] * A[k][j];
      A[i][j] /= A[j][j];
    }
    for (j = i; j < _PB_N; j++)
      for (k = 0; k < i; k++)
        A[i][j] -= A[i][k] * A[k][j];
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int n = N;
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, N, N, n, n);
  make_inputs(n, POLYBENCH_ARRAY(A));

  polybench_set_program_flops(2.0 * n * n * n / 3);
  polybench_start_instruments;
  kernel_lu(n, POLYBENCH_ARRAY(A));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(A)));
  POLYBENCH_FREE_ARRAY(A);
  return 0;
}
