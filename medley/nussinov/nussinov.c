/* nussinov: the most base pairs that each stretch of an RNA strand can form without crossing */
#include "nussinov.h"

#define LARGER(a, b) ((a) < (b) ? (b) : (a))

static void make_inputs(int n, char POLYBENCH_1D(seq, N, n),
                        DATA_TYPE POLYBENCH_2D(table, N, N, n, n)) {
  for (long long i = 0; i < n; i++) {
    seq[i] = (char)((i + 1) % 4);
    for (long long j = 0; j < n; j++)
      table[i][j] = 0;
  }
}

static void dump_outputs(int n, DATA_TYPE POLYBENCH_2D(table, N, N, n, n)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("table");
  long long printed = 0;
  for (long long i = 0; i < n; i++)
    for (long long j = i; j < n; j++)
      polybench_dump_value(printed++, table[i][j]);
  POLYBENCH_DUMP_END("table");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_nussinov(int n, char POLYBENCH_1D(seq, N, n),
                            DATA_TYPE POLYBENCH_2D(table, N, N, n, n)) {
  int i, j, k;

#pragma scop
  for (i = _PB_N - 1; i >= 0; i--)
    for (j = i + 1; j < _PB_N; j++) {
      table[i][j] = LARGER(table[i][j], table[i][j - 1]);
      table[i][j] = LARGER(table[i][j], table[i + 1][j]);
      /* Neighbours cannot pair. */
      if (j - i > 1)
        table[i][j] = LARGER(table[i][j], table[i + 1][j - 1] + (seq[i] + seq[j] == 3));
      else
        table[i][j] = LARGER(table[i][j], table[i + 1][j - 1]);
      for (k = i + 1; k < j; k++)
        table[i][j] = LARGER(table[i][j], table[i][k] + table[k + 1][j]);
    }
#pragma endscop
}

int main(int argc, char** argv) {
  const int n = N;
  POLYBENCH_1D_ARRAY_DECL(seq, char, N, n);
  POLYBENCH_2D_ARRAY_DECL(table, DATA_TYPE, N, N, n, n);
  make_inputs(n, POLYBENCH_ARRAY(seq), POLYBENCH_ARRAY(table));

  polybench_set_program_flops((n - 1.0) * n * (n + 1.0) / 3);
  polybench_start_instruments;
  kernel_nussinov(n, POLYBENCH_ARRAY(seq), POLYBENCH_ARRAY(table));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(n, POLYBENCH_ARRAY(table)));
  POLYBENCH_FREE_ARRAY(seq);
  POLYBENCH_FREE_ARRAY(table);
  return 0;
}
