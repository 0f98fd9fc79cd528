// What the OpenCL back end does for its variants, which thus need no OpenCL header or library.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "harness/api/element_type.hpp"
#include "harness/api/view.hpp"

/// Defines `const char name[]` with the text of a file, whose path is from the top of the tree.
#define POLYBENCH_EMBED(name, path)                                                    \
  asm(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char name[]

namespace opencl {

using polybench::Index;

/// Work-groups of `width` × `height` items, numbered along the first dimension only: some devices
/// have a low limit on the others.
struct Groups {
  Index count, width, height = 1;
};

struct Argument {
  const void* data;
  /// 0 where `data` is an address on the device. The kernel then gets the buffer that holds it.
  std::size_t bytes;
};

class Session {
 public:
  /// The text of opencl/NAME.cl.
  virtual const char* shared_source(const std::string& name) const = 0;
  /// The number of the program, which is built on its first use. `source` must outlive the session.
  virtual int program(const char* source, polybench::ElementType type,
                      const std::string& macros) = 0;
  virtual void launch(int program, const char* kernel, Groups groups,
                      std::span<const Argument> arguments) = 0;

  /// How far into its buffer an address on the device lies.
  virtual std::size_t byte_offset(const void* address) const = 0;
  virtual void copy_bytes(void* to, const void* from, std::size_t bytes) = 0;

 protected:
  ~Session() = default;
};

}  // namespace opencl
