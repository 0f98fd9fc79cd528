/* A program in the dialect of PolyBench/C 4.2.1, with an array of every rank. */
#include <polybench.h>
#include <stdio.h>

#define N 3
#define M 2
#define _PB_N POLYBENCH_LOOP_BOUND(N, n)
#define _PB_M POLYBENCH_LOOP_BOUND(M, m)
#define DATA_TYPE double

static void kernel_ranks(int n, int m, DATA_TYPE POLYBENCH_1D(a, N, n),
                         DATA_TYPE POLYBENCH_2D(b, N, M, n, m),
                         DATA_TYPE POLYBENCH_3D(c, N, M, N, n, m, n),
                         DATA_TYPE POLYBENCH_4D(d, N, M, N, M, n, m, n, m),
                         DATA_TYPE POLYBENCH_5D(e, N, M, N, M, N, n, m, n, m, n)) {
  (void)n, (void)m;
  for (int i = 0; i < _PB_N; i++) {
    a[i] = 0;
    for (int j = 0; j < _PB_M; j++) {
      e[i][j][i][j][i] = 10 * i + j;
      d[i][j][i][j] = e[i][j][i][j][i] + 1;
      c[i][j][i] = d[i][j][i][j] + 1;
      b[i][j] = c[i][j][i] + 1;
      a[i] += b[i][j];
    }
  }
}

static void print_array(int n, DATA_TYPE POLYBENCH_1D(a, N, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("a");
  for (int i = 0; i < n; i++) {
    if (i % 20 == 0) fprintf(POLYBENCH_DUMP_TARGET, "\n");
    fprintf(POLYBENCH_DUMP_TARGET, "%0.2f ", a[i]);
  }
  POLYBENCH_DUMP_END("a");
  POLYBENCH_DUMP_FINISH;
}

int main(int argc, char** argv) {
  int n = N, m = M;
  POLYBENCH_1D_ARRAY_DECL(a, DATA_TYPE, N, n);
  POLYBENCH_2D_ARRAY_DECL(b, DATA_TYPE, N, M, n, m);
  POLYBENCH_3D_ARRAY_DECL(c, DATA_TYPE, N, M, N, n, m, n);
  POLYBENCH_4D_ARRAY_DECL(d, DATA_TYPE, N, M, N, M, n, m, n, m);
  POLYBENCH_5D_ARRAY_DECL(e, DATA_TYPE, N, M, N, M, N, n, m, n, m, n);
  polybench_set_program_flops(1e6);

  polybench_start_instruments;
  kernel_ranks(n, m, POLYBENCH_ARRAY(a), POLYBENCH_ARRAY(b), POLYBENCH_ARRAY(c), POLYBENCH_ARRAY(d),
               POLYBENCH_ARRAY(e));
  polybench_stop_instruments;
  polybench_print_instruments;
  polybench_prevent_dce(print_array(n, POLYBENCH_ARRAY(a)));

  const int right =
      (POLYBENCH_ARRAY(b))[2][1] == 24 &&
      sizeof(POLYBENCH_ARRAY(b)) ==
          sizeof(DATA_TYPE) * (N + POLYBENCH_PADDING_FACTOR) * (M + POLYBENCH_PADDING_FACTOR);
  POLYBENCH_FREE_ARRAY(a);
  POLYBENCH_FREE_ARRAY(b);
  POLYBENCH_FREE_ARRAY(c);
  POLYBENCH_FREE_ARRAY(d);
  POLYBENCH_FREE_ARRAY(e);
  return right ? 0 : 1;
}
