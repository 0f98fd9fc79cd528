// One line at a time is limited by the wait for each cell's predecessor, and down a column by cache
// misses. Here a thread gathers a bundle of lines side by side, and filters them with one vector
// operation a term. That leaves memory as the limit.
#include <algorithm>

#include "filter.hpp"
#include "openmp/bundle.hpp"
#include "openmp/team.hpp"
#include "openmp/transpose.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

/// Filters the columns of `x` into `y`. Both are a bundle wide.
template <class T> void filter_bundle(const Filter<T> f, Matrix<T> x, Matrix<T> y) {
  using Bundle = openmp::Bundle<T>;
  const Bundle zero = Bundle::filled(0);
  Bundle x_near = zero, x_far = zero, y_near = zero, y_far = zero;
  for (Index at = 0; at < x.rows(); at++) {
    const Bundle here = Bundle::from(x[at]);
    const Bundle forward = f.a1 * here + f.a2 * x_near + f.b2 * y_far + f.b1 * y_near;
    forward.to(y[at]);
    x_near = here;
    y_far = y_near;
    y_near = forward;
  }
  x_near = y_near = y_far = zero;
  for (Index at = x.rows() - 1; at >= 0; at--) {
    const Bundle backward = f.a3 * x_near + f.a4 * x_far + f.b2 * y_far + f.b1 * y_near;
    (Bundle::from(y[at]) + backward).to(y[at]);
    x_far = x_near;
    x_near = Bundle::from(x[at]);
    y_far = y_near;
    y_near = backward;
  }
}

/// Copies at most a bundle of columns. The hardware does not foresee such strides.
template <class T> void copy_columns(Matrix<T> from, Matrix<T> to) {
  constexpr Index width = openmp::Bundle<T>::width, ahead = 24;
  const Matrix<T> strided = from.stride() > to.stride() ? from : to;
  for (Index i = 0; i < from.rows(); i++) {
    for (const Index col : {Index{0}, width / 2, width - 1})
      __builtin_prefetch(strided[std::min(i + ahead, from.rows() - 1)] + col);
    if (from.cols() == width)
      openmp::Bundle<T>::from(from[i]).to(to[i]);
    else
      std::copy_n(from[i], from.cols(), to[i]);
  }
}

template <class T> void deriche(Deriche<T> p, openmp::Context& cpu) {
  constexpr Index width = openmp::Bundle<T>::width;
  const Index w = p.imgIn.rows(), h = p.imgIn.cols();
  const Filter<T> filter(p.alpha);
  // A pair of buffers for each thread, or for each bundle if those are fewer.
  const auto buffers_for = [&](Index lines, Index length) {
    return cpu.scratch<T>(2 * std::min<Index>(cpu.threads(), ceil_div(lines, width)), length,
                          width);
  };
  const auto team = openmp::Team::for_bytes(cpu, 2.0 * sizeof(T) * w * h);
  const auto each_bundle = [&](Index lines, Cube<T> buffers, auto work) {
    const Index bundles = ceil_div(lines, width);
    team.share_out(bundles, [&](Index begin, Index end) {
      for (Index at = begin; at < end; at++) {
        const Index own = bundles <= cpu.threads() ? at : omp_get_thread_num();
        work(at * width, std::min(width, lines - at * width), buffers[2 * own],
             buffers[2 * own + 1]);
      }
    });
  };
  const Cube<T> for_rows = buffers_for(w, h), for_columns = buffers_for(h, w);

#pragma omp parallel if (w * h > 8192)
  {
    each_bundle(w, for_rows, [&](Index first, Index count, Matrix<T> x, Matrix<T> y) {
      openmp::transpose<T>(p.imgIn.block(first, 0, count, h), x);
      filter_bundle(filter, x, y);
      for (Index part = 0; part < count; part += width / 2)
        openmp::transpose<T>(y.block(0, part, h, std::min(width / 2, count - part)),
                             p.imgOut.block(first + part, 0, count, h));
    });
#pragma omp barrier
    each_bundle(h, for_columns, [&](Index first, Index count, Matrix<T> x, Matrix<T> y) {
      const Matrix<T> columns = p.imgOut.block(0, first, w, count);
      copy_columns(columns, x);
      filter_bundle(filter, x, y);
      copy_columns(y.block(0, 0, w, count), columns);
    });
  }
}
POLYBENCH_VARIANT(openmp, deriche);
