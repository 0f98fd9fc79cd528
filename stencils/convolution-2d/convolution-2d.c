/* convolution-2d: a weighted sum over the 3 x 3 neighbourhood of each interior cell */
#include "convolution-2d.h"

static void make_inputs(int ni, int nj, DATA_TYPE POLYBENCH_2D(w, 3, 3, 3, 3),
                        DATA_TYPE POLYBENCH_2D(A, NI, NJ, ni, nj),
                        DATA_TYPE POLYBENCH_2D(B, NI, NJ, ni, nj)) {
  for (int f = 0; f < 9; f++)
    w[f / 3][f % 3] = (DATA_TYPE)(f % 7 - 3) / 10;
  for (long long i = 0; i < ni; i++)
    for (long long j = 0; j < nj; j++) {
      A[i][j] = (DATA_TYPE)((3 * i + 5 * j) % 17) / 17;
      B[i][j] = 0;
    }
}

static void dump_outputs(int ni, int nj, DATA_TYPE POLYBENCH_2D(B, NI, NJ, ni, nj)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("B");
  for (long long i = 0; i < ni; i++)
    for (long long j = 0; j < nj; j++)
      polybench_dump_value(i * nj + j, B[i][j]);
  POLYBENCH_DUMP_END("B");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_convolution_2d(int ni, int nj, DATA_TYPE POLYBENCH_2D(w, 3, 3, 3, 3),
                                  DATA_TYPE POLYBENCH_2D(A, NI, NJ, ni, nj),
                                  DATA_TYPE POLYBENCH_2D(B, NI, NJ, ni, nj)) {
  int i, j, a, b;

#pragma scop
  for (i = 1; i < _PB_NI - 1; i++)
    for (j = 1; j < _PB_NJ - 1; j++) {
      B[i][j] = 0;
      for (a = 0; a < 3; a++)
        for (b = 0; b < 3; b++)
          B[i][j] += w[a][b] * A[i + a - 1][j + b - 1];
    }
#pragma endscop
}

int main(int argc, char** argv) {
  const int ni = NI, nj = NJ;
  POLYBENCH_2D_ARRAY_DECL(w, DATA_TYPE, 3, 3, 3, 3);
  POLYBENCH_2D_ARRAY_DECL(A, DATA_TYPE, NI, NJ, ni, nj);
  POLYBENCH_2D_ARRAY_DECL(B, DATA_TYPE, NI, NJ, ni, nj);
  make_inputs(ni, nj, POLYBENCH_ARRAY(w), POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));

  polybench_set_program_flops(18.0 * (ni - 2) * (nj - 2));
  polybench_start_instruments;
  kernel_convolution_2d(ni, nj, POLYBENCH_ARRAY(w), POLYBENCH_ARRAY(A), POLYBENCH_ARRAY(B));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(ni, nj, POLYBENCH_ARRAY(B)));
  POLYBENCH_FREE_ARRAY(w);
  POLYBENCH_FREE_ARRAY(A);
  POLYBENCH_FREE_ARRAY(B);
  return 0;
}
