// What the host side of an OpenCL variant includes. The device code of NAME.cpp is NAME.cl, and
// opencl/prelude.cl comes before it. A view's address only names a place on the device: pass views,
// or parts of them, to kernels, and never read through one.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "harness/api/variant.hpp"
#include "opencl/session.hpp"

#ifdef POLYBENCH_OPENCL_FILE
POLYBENCH_EMBED(polybench_opencl_source, POLYBENCH_OPENCL_FILE);
#else
inline constexpr const char* polybench_opencl_source =
    "#error there is no .cl file of this variant's name";
#endif

namespace opencl {

/// One item for each of `count`, which it finds with `get_global_id(0)`.
inline Groups items(Index count, Index width = 256) { return {ceil_div(count, width), width}; }

/// One item for each cell, which it finds with `tile_cell(cols)`.
inline Groups tiles(Index rows, Index cols) {
  return {ceil_div(rows, 8) * ceil_div(cols, 32), 32, 8};
}

/// A launch's arguments, laid out as the prelude's macros declare them.
template <std::size_t Most> class Arguments {
 public:
  explicit Arguments(const Session& session) : session_(session) {}

  template <class T> void add(const Vector<T>& x) { add_view(x.data(), x.size()); }
  template <class T> void add(const Matrix<T>& A) {
    add_view(A.data(), A.rows(), A.cols(), A.stride());
  }
  template <class T> void add(const Cube<T>& A) {
    add_view(A.data(), A.planes(), A.rows(), A.cols());
  }
  /// Every integer arrives as an `Index`. Anything else is copied as it is.
  template <class Value> void add(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>,
                  "a kernel takes views, numbers and plain structs");
    if constexpr (std::is_integral_v<Value>)
      add_indices(value);
    else
      list_[count_++] = {&value, sizeof value};
  }

  std::span<const Argument> all() const { return {list_.data(), count_}; }

 private:
  template <class T> void add_view(T* data, auto... extents) {
    list_[count_++] = {data, 0};
    add_indices(session_.byte_offset(data) / sizeof(T), extents...);
  }

  void add_indices(auto... values) {
    indices_[count_] = {static_cast<Index>(values)...};
    list_[count_] = {indices_[count_].data(), sizeof...(values) * sizeof(Index)};
    count_++;
  }

  const Session& session_;
  std::array<Argument, Most> list_;
  std::array<std::array<Index, 4>, Most> indices_;
  std::size_t count_ = 0;
};

class Program {
 public:
  Program(Session& session, int number) : session_(session), number_(number) {}

  /// Launches run one after another. One without groups is left out.
  void launch(const char* kernel, Groups groups, const auto&... values) const {
    if (groups.count <= 0) return;
    Arguments<2 * sizeof...(values)> arguments(session_);
    (arguments.add(values), ...);
    session_.launch(number_, kernel, groups, arguments.all());
  }

 private:
  Session& session_;
  int number_;
};

class Context : public polybench::Context {
 public:
  using polybench::Context::Context;
  using Macros = std::initializer_list<std::pair<const char*, Index>>;

  /// The variant's own .cl file, with `T` and these macros defined. Only the first run builds it.
  template <class T> Program program(Macros macros = {}) {
    return build<T>(polybench_opencl_source, macros);
  }
  /// The same for opencl/NAME.cl.
  template <class T> Program shared_program(const char* name, Macros macros = {}) {
    return build<T>(session_.shared_source(name), macros);
  }

  /// Of whole rows.
  template <class View> void copy(const auto& from, View to) {
    session_.copy_bytes(to.data(), from.data(), to.size() * sizeof *to.data());
  }

 private:
  template <class T> Program build(const char* source, Macros macros) {
    std::string options;
    for (const auto& [name, value] : macros)
      options.append(" -D").append(name).append("=").append(std::to_string(value));
    return {session_, session_.program(source, polybench::element_type_of<T>(), options)};
  }

  Session& session_ = *static_cast<Session*>(workspace_.backend_session());
};

}  // namespace opencl
