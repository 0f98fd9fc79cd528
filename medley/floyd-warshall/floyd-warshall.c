/* floyd-warshall: the shortest paths between all pairs of vertices */
#include "floyd-warshall.h"

#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

static void make_inputs(int n, DATA_TYPE POLYBENCH_2D(path, N, N, n, n)) {
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++) {
      const int no_edge = (i + j) % 7 == 0 || (i + j) % 11 == 0 || (i + j) % 13 == 0;
      path[i][j] = (DATA_TYPE)(no_edge ? 999 : i * j % 7 + 1);
    }
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_2D(path, N, N, n, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("path");
  for (long long i = 0; i < n; i++)
    for (long long j = 0; j < n; j++)
      polybench_dump_value(i * n + j, path[i][j]);
  POLYBENCH_DUMP_END("path");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_floyd_warshall(int n, DATA_TYPE POLYBENCH_2D(path, N, N, n, n)) {
  int i, j, k;

#pragma scop
  for (k = 0; k < _PB_N; k++)
    for (i = 0; i < _PB_N; i++)
      for (j = 0; j < _PB_N; j++)
        path[i][j] = SMALLER(path[i][j], path[i][k] + path[k][j]);
#pragma endscop
}

int main(int argc, char** argv) {
  const int n = N;
  POLYBENCH_2D_ARRAY_DECL(path, DATA_TYPE, N, N, n, n);
  make_inputs(n, POLYBENCH_ARRAY(path));

  polybench_set_program_flops(2.0 * n * n * n);
  polybench_start_instruments;
  kernel_floyd_warshall(n, POLYBENCH_ARRAY(path));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(path)));
  POLYBENCH_FREE_ARRAY(path);
  return 0;
}
