// POLYBENCH_VARIANT(backend, function) makes a file a variant. `function` takes the kernel's
// problem and, if it wants one, the back end's context. A template serves every type that the
// kernel has; a plain function serves only its own.
#pragma once

#include <utility>

#include "harness/api/context.hpp"
#include "harness/api/kernel.hpp"
#include "harness/api/manifest.h"

namespace polybench {

/// What a C++ variant's module exports, under the name `polybench_variant`.
using VariantEntry = void(ElementType type, const void* views, Workspace& workspace);

namespace detail {

template <class Entry, class T>
concept Serves = requires(Definition<T>& definition, typename Entry::Context& context) {
  Entry::call(define(definition), context, 0);
};

template <class Entry> constexpr unsigned served_types() {
  return (Serves<Entry, float> ? POLYBENCH_MANIFEST_FLOAT : 0) |
         (Serves<Entry, double> ? POLYBENCH_MANIFEST_DOUBLE : 0) |
         (Serves<Entry, int> ? POLYBENCH_MANIFEST_INT : 0);
}

template <class Entry> void enter(ElementType type, const void* views, Workspace& workspace) {
  static_assert(served_types<Entry>() != 0,
                "the function must take this kernel's problem, and may take the context after it");
  typename Entry::Context context(workspace);
  with_type(type, [&]<class T>(T) {
    if constexpr (sizeof(T) > 1)
      if constexpr (Serves<Entry, T>) {
        using Views = decltype(define(std::declval<Definition<T>&>()));
        Entry::call(*static_cast<const Views*>(views), context, 0);
      }
  });
}

}  // namespace detail
}  // namespace polybench

#define POLYBENCH_VARIANT(backend, function)                                                     \
  namespace {                                                                                    \
  struct PolybenchEntry {                                                                        \
    using Context = backend::Context;                                                            \
    template <class Views>                                                                       \
    static auto call(Views views, Context& context, int) -> decltype(function(views, context)) { \
      return function(views, context);                                                           \
    }                                                                                            \
    template <class Views>                                                                       \
    static auto call(Views views, Context&, long) -> decltype(function(views)) {                 \
      return function(views);                                                                    \
    }                                                                                            \
  };                                                                                             \
  }                                                                                              \
  extern "C" POLYBENCH_EXPORT void polybench_variant(                                            \
      polybench::ElementType type, const void* views, polybench::Workspace& workspace) {         \
    polybench::detail::enter<PolybenchEntry>(type, views, workspace);                            \
  }                                                                                              \
  POLYBENCH_MANIFEST(polybench::detail::served_types<PolybenchEntry>(), 0, #backend)
