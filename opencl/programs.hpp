#pragma once

#include <deque>

#include "opencl/build_log.hpp"
#include "opencl/devices.hpp"
#include "opencl/session.hpp"

POLYBENCH_EMBED(prelude_source, "opencl/prelude.cl");

namespace opencl {

/// Builds each program once, and keeps its kernels.
class Programs {
 public:
  // NOLINTNEXTLINE(bugprone-exception-escape): the bindings' assignment
  struct Kernel {
    cl::Kernel handle;
    std::size_t parameters, most_items;
  };

  Programs(cl::Context context, cl::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  int number_of(const char* source, polybench::ElementType type, const std::string& macros) {
    const std::tuple key(source, type, macros);
    if (const auto known = numbers_.find(key); known != numbers_.end()) return known->second;
    programs_.push_back({build(source, type, macros), {}});
    return numbers_[key] = programs_.size() - 1;
  }

  Kernel& kernel(int program, const char* name) {
    Built& built = programs_.at(program);
    if (const auto known = built.kernels.find(name); known != built.kernels.end())
      return known->second;
    if ((";" + built.program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ";")
            .find(std::string(";") + name + ";") == std::string::npos)
      throw std::invalid_argument(std::string("its device code has no kernel '") + name + "'");
    const cl::Kernel handle(built.program, name);
    if (handle.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_) >
        device_.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())
      throw polybench::Unavailable(std::string("this device has too little local memory for ") +
                                   name);
    return built.kernels[name] = {handle, handle.getInfo<CL_KERNEL_NUM_ARGS>(),
                                  device_.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()};
  }

 private:
  struct Built {
    cl::Program program;
    std::map<std::string, Kernel, std::less<>> kernels;
  };

  cl::Program build(const char* source, polybench::ElementType type, const std::string& macros) {
    constexpr std::size_t most_log_bytes = 4000;
    if (type == polybench::ElementType::float64 && !has_doubles(device_))
      throw polybench::Unavailable("this OpenCL device has no doubles: use --type float");
    std::string options =
        std::string("-cl-std=CL1.2 -w -DPOLYBENCH_ELEMENT=") + name_of(type) + macros;
    // OpenCL otherwise allows a float quotient or root to be 3 units off.
    if (device_.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
      options += " -cl-fp32-correctly-rounded-divide-sqrt";
    const std::string text = std::string(prelude_source) + source;
    cl::Program program(context_, text);
    try {
      program.build({device_}, options.c_str());
    } catch (const cl::Error&) {
      throw std::runtime_error(
          "its device code does not build:\n" +
          with_own_lines(
              program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_).substr(0, most_log_bytes), text));
    }
    return program;
  }

  cl::Context context_;
  cl::Device device_;
  std::map<std::tuple<const char*, polybench::ElementType, std::string>, int> numbers_;
  std::deque<Built> programs_;
};

}  // namespace opencl
