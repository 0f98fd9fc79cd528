// Limited by one core's loads and stores, since a step is too short to share among threads. The
// classic step passes over y three times. Here one loop works inwards from both ends of y, updates
// it in place, and takes the next step's sum while the new values are in registers.
#include "openmp/simd.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T, int Width>
using Lanes = std::experimental::simd<T, std::experimental::simd_abi::deduce_t<T, Width>>;

template <class V> V reversed(V values) {
  return V([=](auto lane) { return values[V::size() - 1 - lane]; });
}

/// Reflects y[low] to y[k − 1 − low], in vectors of `Width` and then in narrower ones, and returns
/// their share of the next sum.
template <int Width, class T> T reflect(const T* r, T* y, Index k, Index low, T reflection) {
  using V = Lanes<T, Width>;
  constexpr auto unaligned = std::experimental::element_aligned;
  V of_front = 0, of_back = 0;
  for (; 2 * (low + Width) <= k; low += Width) {
    const Index high = k - low - Width;
    const V front(y + low, unaligned), back = reversed(V(y + high, unaligned));
    const V new_front = front + reflection * back, new_back = back + reflection * front;
    new_front.copy_to(y + low, unaligned);
    reversed(new_back).copy_to(y + high, unaligned);
    of_front += reversed(new_front) * V(r + high + 1, unaligned);
    of_back += new_back * V(r + low + 1, unaligned);
  }
  const V both = of_front + of_back;
  T sum = 0;
  for (int lane = 0; lane < Width; lane++)
    sum += both[lane];
  if constexpr (Width > 1)
    return sum + reflect<Width / 2>(r, y, k, low, reflection);
  else if (k % 2 == 1) {
    y[low] += reflection * y[low];
    sum += y[low] * r[low + 1];
  }
  return sum;
}

template <class T> void durbin(Durbin<T> p) {
  T error = 1, sum = 0;
  for (Index k = 0; k < p.r.size(); k++) {
    const T reflection = -(p.r[k] + sum) / error;
    error *= 1 - reflection * reflection;
    p.y[k] = reflection;
    sum = reflection * p.r[0] + reflect<openmp::lanes<T>>(p.r.data(), p.y.data(), k, 0, reflection);
  }
}
POLYBENCH_VARIANT(openmp, durbin);
