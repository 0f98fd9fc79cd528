/* adi: the heat equation by alternating directions, with a tridiagonal solve along each line */
#include "adi.h"

static void make_inputs(int n, DATA_TYPE POLYBENCH_2D(u, N, N, n, n)) {
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      u[i][j] = (DATA_TYPE)(i + n - j) / n;
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_2D(u, N, N, n, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("u");
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * n + j, u[i][j]);
  POLYBENCH_DUMP_END("u");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_adi(int tsteps, int n, DATA_TYPE POLYBENCH_2D(u, N, N, n, n),
                       DATA_TYPE POLYBENCH_2D(v, N, N, n, n), DATA_TYPE POLYBENCH_2D(p, N, N, n, n),
                       DATA_TYPE POLYBENCH_2D(q, N, N, n, n)) {
  const DATA_TYPE h = 1 / (DATA_TYPE)n, tau = 1 / (DATA_TYPE)tsteps;
  const DATA_TYPE m1 = 2 * tau / (h * h), m2 = tau / (h * h);
  const DATA_TYPE a = -m1 / 2, b = 1 + m1, d = -m2 / 2, e = 1 + m2;
  int t, i, j;

#pragma scop
  for (t = 0; t < _PB_TSTEPS; t++) {
    /* Down the columns, from u into v. */
    for (i = 1; i < _PB_N - 1; i++) {
      v[0][i] = 1;
      p[i][0] = 0;
      q[i][0] = 1;
      for (j = 1; j < _PB_N - 1; j++) {
        p[i][j] = -a / (a * p[i][j - 1] + b);
        q[i][j] = (-d * u[j][i - 1] + (1 + 2 * d) * u[j][i] - d * u[j][i + 1] - a * q[i][j - 1]) /
                  (a * p[i][j - 1] + b);
      }
      v[_PB_N - 1][i] = 1;
      for (j = _PB_N - 2; j >= 1; j--)
        v[j][i] = p[i][j] * v[j + 1][i] + q[i][j];
    }
    /* Along the rows, from v into u. */
    for (i = 1; i < _PB_N - 1; i++) {
      u[i][0] = 1;
      p[i][0] = 0;
      q[i][0] = 1;
      for (j = 1; j < _PB_N - 1; j++) {
        p[i][j] = -d / (d * p[i][j - 1] + e);
        q[i][j] = (-a * v[i - 1][j] + (1 + 2 * a) * v[i][j] - a * v[i + 1][j] - d * q[i][j - 1]) /
                  (d * p[i][j - 1] + e);
      }
      u[i][_PB_N - 1] = 1;
      for (j = _PB_N - 2; j >= 1; j--)
        u[i][j] = p[i][j] * u[i][j + 1] + q[i][j];
    }
  }
#pragma endscop
}

int main(int argc, char** argv) {
  const int tsteps = TSTEPS, n = N;
  POLYBENCH_2D_ARRAY_DECL(u, DATA_TYPE, N, N, n, n);
  POLYBENCH_2D_ARRAY_DECL(v, DATA_TYPE, N, N, n, n);
  POLYBENCH_2D_ARRAY_DECL(p, DATA_TYPE, N, N, n, n);
  POLYBENCH_2D_ARRAY_DECL(q, DATA_TYPE, N, N, n, n);
  make_inputs(n, POLYBENCH_ARRAY(u));

  polybench_set_program_flops(20.0 * tsteps * (n - 2) * (n - 2));
  polybench_start_instruments;
  kernel_adi(tsteps, n, POLYBENCH_ARRAY(u), POLYBENCH_ARRAY(v), POLYBENCH_ARRAY(p),
             POLYBENCH_ARRAY(q));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(u)));
  POLYBENCH_FREE_ARRAY(u);
  POLYBENCH_FREE_ARRAY(v);
  POLYBENCH_FREE_ARRAY(p);
  POLYBENCH_FREE_ARRAY(q);
  return 0;
}
