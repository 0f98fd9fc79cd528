// Limited by loads. An item goes through a strip of planes, and each cell that it loads serves
// three sums.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_3d(Convolution3d<T> p, opencl::Context& gpu) {
  const Index strip = gpu.knob("strip", {16, 4, 64}), strips = ceil_div(p.A.planes() - 2, strip);
  gpu.program<T>().launch("convolve", opencl::tiles(strips * p.A.rows(), p.A.cols()), p.w, p.A, p.B,
                          strip);
}
POLYBENCH_VARIANT(opencl, convolution_3d);
