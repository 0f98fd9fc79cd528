/* Uses what PolyBench-ACC's OpenCL programs expect of the header, and nothing else. */
#define POLYBENCH_ACC_OPENCL
#include <polybench.h>

enum { CL_DEVICE_TYPE_GPU = 4 };

int main(void) { return OPENCL_DEVICE_SELECTION + RUN_ON_CPU + (int)fabs(-2.0); }
