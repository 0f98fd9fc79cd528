/* deriche: a recursive smoothing filter, run both ways along the rows and then the columns */
#include "deriche.h"

static void make_inputs(int w, int h, DATA_TYPE POLYBENCH_2D(imgIn, W, H, w, h)) {
  for (long long i = 0; i < w; i++)
    for (long long j = 0; j < h; j++)
      imgIn[i][j] = (DATA_TYPE)((313 * i + 991 * j) % 65536) / 65535;
}

static void dump_outputs(int w, int h, DATA_TYPE POLYBENCH_2D(imgOut, W, H, w, h)) {
  POLYBENCH_DUMP_START;
  POLYBENCH_DUMP_BEGIN("imgOut");
  for (long long i = 0; i < w; i++)
    for (long long j = 0; j < h; j++)
      polybench_dump_value(i * h + j, imgOut[i][j]);
  POLYBENCH_DUMP_END("imgOut");
  POLYBENCH_DUMP_FINISH;
}

static void kernel_deriche(int w, int h, DATA_TYPE alpha, DATA_TYPE POLYBENCH_2D(imgIn, W, H, w, h),
                           DATA_TYPE POLYBENCH_2D(imgOut, W, H, w, h),
                           DATA_TYPE POLYBENCH_2D(y1, W, H, w, h),
                           DATA_TYPE POLYBENCH_2D(y2, W, H, w, h)) {
  const DATA_TYPE e = EXP_FUN(-alpha), f = EXP_FUN(-2 * alpha);
  const DATA_TYPE k = (1 - e) * (1 - e) / (1 + 2 * alpha * e - EXP_FUN(2 * alpha));
  const DATA_TYPE a1 = k, a2 = k * e * (alpha - 1), a3 = k * e * (alpha + 1), a4 = -k * f;
  const DATA_TYPE b1 = POW_FUN(2, -alpha), b2 = -f;
  /* The inputs and outputs one and two cells ago. */
  DATA_TYPE x_near, x_far, y_near, y_far;
  int i, j;

#pragma scop
  for (i = 0; i < _PB_W; i++) {
    x_near = y_near = y_far = 0;
    for (j = 0; j < _PB_H; j++) {
      y1[i][j] = a1 * imgIn[i][j] + a2 * x_near + b1 * y_near + b2 * y_far;
      x_near = imgIn[i][j];
      y_far = y_near;
      y_near = y1[i][j];
    }
  }
  for (i = 0; i < _PB_W; i++) {
    x_near = x_far = y_near = y_far = 0;
    for (j = _PB_H - 1; j >= 0; j--) {
      y2[i][j] = a3 * x_near + a4 * x_far + b1 * y_near + b2 * y_far;
      x_far = x_near;
      x_near = imgIn[i][j];
      y_far = y_near;
      y_near = y2[i][j];
    }
  }
  for (i = 0; i < _PB_W; i++)
    for (j = 0; j < _PB_H; j++)
      imgOut[i][j] = y1[i][j] + y2[i][j];

  for (j = 0; j < _PB_H; j++) {
    x_near = y_near = y_far = 0;
    for (i = 0; i < _PB_W; i++) {
      y1[i][j] = a1 * imgOut[i][j] + a2 * x_near + b1 * y_near + b2 * y_far;
      x_near = imgOut[i][j];
      y_far = y_near;
      y_near = y1[i][j];
    }
  }
  for (j = 0; j < _PB_H; j++) {
    x_near = x_far = y_near = y_far = 0;
    for (i = _PB_W - 1; i >= 0; i--) {
      y2[i][j] = a3 * x_near + a4 * x_far + b1 * y_near + b2 * y_far;
      x_far = x_near;
      x_near = imgOut[i][j];
      y_far = y_near;
      y_near = y2[i][j];
    }
  }
  for (i = 0; i < _PB_W; i++)
    for (j = 0; j < _PB_H; j++)
      imgOut[i][j] = y1[i][j] + y2[i][j];
#pragma endscop
}

int main(int argc, char** argv) {
  const int w = W, h = H;
  POLYBENCH_2D_ARRAY_DECL(imgIn, DATA_TYPE, W, H, w, h);
  POLYBENCH_2D_ARRAY_DECL(imgOut, DATA_TYPE, W, H, w, h);
  POLYBENCH_2D_ARRAY_DECL(y1, DATA_TYPE, W, H, w, h);
  POLYBENCH_2D_ARRAY_DECL(y2, DATA_TYPE, W, H, w, h);
  make_inputs(w, h, POLYBENCH_ARRAY(imgIn));

  polybench_set_program_flops(30.0 * w * h);
  polybench_start_instruments;
  kernel_deriche(w, h, SCALAR_VAL(0.25), POLYBENCH_ARRAY(imgIn), POLYBENCH_ARRAY(imgOut),
                 POLYBENCH_ARRAY(y1), POLYBENCH_ARRAY(y2));
  polybench_stop_instruments;
  polybench_print_instruments;

  polybench_prevent_dce(dump_outputs(w, h, POLYBENCH_ARRAY(imgOut)));
  POLYBENCH_FREE_ARRAY(imgIn);
  POLYBENCH_FREE_ARRAY(imgOut);
  POLYBENCH_FREE_ARRAY(y1);
  POLYBENCH_FREE_ARRAY(y2);
  return 0;
}
