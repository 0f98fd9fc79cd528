// Limited by memory. An item goes down a strip of one column, with its neighbourhood in registers.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void convolution_2d(Convolution2d<T> p, opencl::Context& gpu) {
  const Index strip = gpu.knob("strip", {8, 2, 32});
  gpu.program<T>().launch("convolve", opencl::tiles(ceil_div(p.A.rows() - 2, strip), p.A.cols()),
                          p.w, p.A, p.B, strip);
}
POLYBENCH_VARIANT(opencl, convolution_2d);
