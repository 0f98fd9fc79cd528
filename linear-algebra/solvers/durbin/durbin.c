/* durbin: solves a Yule-Walker system by the Levinson-Durbin recursion */
#include "durbin.h"

static void make_inputs(int n, DATA_TYPE POLYBENCH_1D(r, N, n)) {
  for (long long i = 0; i < n; i++)
    r[i] = n + 1 - i;
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_1D(y, N, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("y");
  for (long long i = 0; i < n; i++)
    polybench_dump_value(i, y[i]);
  POLYBENCH_DUMP_END("y");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_durbin(int n, DATA_TYPE POLYBENCH_1D(r, N, n), DATA_TYPE POLYBENCH_1D(y, N, n)) {
  int i, k;
  DATA_TYPE z[_PB_N], reflection, error, sum;

#pragma scop
  reflection = -r[0];
  error = SCALAR_VAL(1.0);
  y[0] = reflection;
  for (k = 1; k < _PB_N; k++) {
    error = (SCALAR_VAL(1.0) - reflection * reflection) * error;
    sum = SCALAR_VAL(0.0);
    for (i = 0; i < k; i++)
      sum += r[k - i - 1] * y[i];
    reflection = -(r[k] + sum) / error;
    for (i = 0; i < k; i++)
      z[i] = y[i] + reflection * y[k - i - 1];
    for (i = 0; i < k; i++)
      y[i] = z[i];
    y[k] = reflection;
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int n = N;
  POLYBENCH_1D_ARRAY_DECL(r, DATA_TYPE, N, n);
  POLYBENCH_1D_ARRAY_DECL(y, DATA_TYPE, N, n);
  make_inputs(n, POLYBENCH_ARRAY(r));

  polybench_set_program_flops(2.0 * n * n);
  polybench_start_instruments;
  kernel_durbin(n, POLYBENCH_ARRAY(r), POLYBENCH_ARRAY(y));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(y)));
  POLYBENCH_FREE_ARRAY(r);
  POLYBENCH_FREE_ARRAY(y);
  return 0;
}
