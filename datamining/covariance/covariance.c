/* covariance: the sample covariance of every pair of columns of data */
#include "covariance.h"

static void make_inputs(int m, int n, DATA_TYPE POLYBENCH_2D(data, N, M, n, m)) {
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < m; j++)
      data[i][j] = (DATA_TYPE)i * j / m;
}

static void dump_outputs(int m, DATA_TYPE POLYBENCH_2D(cov, M, M, m, m)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("cov");
  for (long long i = 0; i < m; i++)
    for (long long j = 0; j < m; j++)
      polybench_dump_value(i * m + j, cov[i][j]);
  POLYBENCH_DUMP_END("cov");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_covariance(int m, int n, DATA_TYPE float_n,
                              DATA_TYPE POLYBENCH_2D(data, N, M, n, m),
                              DATA_TYPE POLYBENCH_2D(cov, M, M, m, m),
                              DATA_TYPE POLYBENCH_1D(mean, M, m)) {
  int i, j, k;

#pragma scop
  for (j = 0; j < _PB_M; j++) {
    mean[j] = SCALAR_VAL(0.0);
    for (i = 0; i < _PB_N; i++)
      mean[j] += data[i][j];
    mean[j] /= float_n;
  }
  for (i = 0; i < _PB_N; i++)
    for (j = 0; j < _PB_M; j++)
      data[i][j] -= mean[j];
  for (i = 0; i < _PB_M; i++)
    for (j = i; j < _PB_M; j++) {
      cov[i][j] = SCALAR_VAL(0.0);
      for (k = 0; k < _PB_N; k++)
        cov[i][j] += data[k][i] * data[k][j];
      cov[i][j] /= float_n - SCALAR_VAL(1.0);
      cov[j][i] = cov[i][j];
    }
#pragma endscop
}

int main(int argc, char** argv) {
  const int m = M, n = N;
  const DATA_TYPE float_n = (DATA_TYPE)n;
  POLYBENCH_2D_ARRAY_DECL(data, DATA_TYPE, N, M, n, m);
  POLYBENCH_2D_ARRAY_DECL(cov, DATA_TYPE, M, M, m, m);
  POLYBENCH_1D_ARRAY_DECL(mean, DATA_TYPE, M, m);
  make_inputs(m, n, POLYBENCH_ARRAY(data));

  polybench_set_program_flops(1.0 * n * m * (m + 3));
  polybench_start_instruments;
  kernel_covariance(m, n, float_n, POLYBENCH_ARRAY(data), POLYBENCH_ARRAY(cov),
                    POLYBENCH_ARRAY(mean));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(m, POLYBENCH_ARRAY(cov)));
  POLYBENCH_FREE_ARRAY(data);
  POLYBENCH_FREE_ARRAY(cov);
  POLYBENCH_FREE_ARRAY(mean);
  return 0;
}
