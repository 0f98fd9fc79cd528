#include <fmt/format.h>

#include "harness/catalog/build_cache.hpp"
#include "harness/catalog/new_kernel.hpp"
#include "harness/catalog/new_variant.hpp"
#include "harness/catalog/offload.hpp"
#include "harness/catalog/python_variant.hpp"
#include "harness/cli/command.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

struct NewRequest {
  std::string kernel, file, backend, new_kernel;
};

std::string backend_for(const std::string& wish, const std::filesystem::path& file) {
  const std::string ending = file.extension();
  std::vector<std::string> known = {"seq", "openmp", "cuda", "opencl", openmp_target, openacc};
  known.insert(known.end(), python_frameworks().begin(), python_frameworks().end());
  const std::string backend = !wish.empty()     ? match_name("back end", wish, known)
                              : ending == ".cu" ? "cuda"
                              : ending == ".py" ? "numpy"
                                                : "openmp";
  const bool may_be_c = backend == "seq" || backend == "openmp";
  const std::string usual = backend == "cuda"                                      ? ".cu"
                            : std::ranges::count(python_frameworks(), backend) > 0 ? ".py"
                                                                                   : ".cpp";
  if (ending != usual && !(may_be_c && ending == ".c"))
    throw UsageError(fmt::format("the name of a file for {} ends in {}{}, unlike '{}'", backend,
                                 usual, may_be_c ? " or .c" : "", file.string()));
  return backend;
}

ExitStatus start_variant(const NewRequest& request) {
  if (request.file.empty())
    throw UsageError("name a kernel and a file, as in: polybench new atax --backend cuda mine.cu");
  const std::vector<Kernel> kernels = select_kernels({request.kernel});
  if (kernels.size() != 1)
    throw UsageError("'" + request.kernel + "' is a category: name one of its kernels");
  const std::string backend = backend_for(request.backend, request.file);
  std::map<std::string, std::string> files = {
      {request.file, request.file.ends_with(".py")
                         ? python_starter(kernels.front(), backend)
                         : starter_text(kernels.front(), backend, request.file)}};
  if (backend == "opencl")
    files[std::filesystem::path(request.file).replace_extension(".cl")] =
        starter_device_code(kernels.front());
  for (const auto& [file, text] : files)
    if (std::filesystem::exists(file))
      throw UsageError("'" + file + "' exists: choose another name");

  std::vector<std::string> written;
  for (const auto& [file, text] : files)
    create_file(written.emplace_back(file), text);
  const bool has_space = request.file.find(' ') != std::string::npos;
  fmt::print("Wrote {0}. Next: polybench {4} {2} --with {3}{1}{3}\n", join(written, " and "),
             request.file, kernels.front().name(), has_space ? "\"" : "",
             is_offload_model(backend) ? "check" : "run");
  return all_right;
}

ExitStatus start_kernel(const NewRequest& request) {
  if (!request.kernel.empty() || !request.backend.empty())
    throw UsageError("--kernel takes only the new kernel's name");
  if (!joins_checkout(request.new_kernel)) {
    fmt::print(
        "Wrote {0} and its header. Edit them. Then copy the program, tune the copy, and run:\n"
        "polybench run --original {0} --with COPY.c\n",
        create_original(request.new_kernel).string());
    return all_right;
  }
  const Kernel kernel = create_kernel(request.new_kernel);
  fmt::print("Wrote {}. Edit its files, then run `make check` there.\n",
             kernel.source_file("").parent_path().string());
  std::fflush(stdout);
  const Finished make =
      run_to_end(make_command("build.mk", "kernels", {{"KERNEL", kernel.name()}}));
  if (!make.succeeded) warn(compile_failure(make.output));
  return make.succeeded ? all_right : something_wrong;
}

Command::Action set_up_new(CLI::App& options) {
  auto request = std::make_shared<NewRequest>();
  options.add_option("name", request->kernel, "The kernel to write a variant of")
      ->type_name("KERNEL");
  options
      .add_option("file", request->file, "A .cpp, .cu or .py file, or .c for the classic program")
      ->type_name("FILE");
  options.add_option("--backend", request->backend, "By default the file's ending chooses")
      ->type_name("seq|openmp|cuda|opencl|openmp-target|openacc|numpy|numba|cupy|torch|jax|triton");
  const CLI::Option* new_kernel =
      options.add_option("--kernel", request->new_kernel, "Start a whole new kernel instead")
          ->type_name("[CATEGORY/]NAME");
  return [=] { return *new_kernel ? start_kernel(*request) : start_variant(*request); };
}

const RegisteredCommand new_command({"new", "Write a working start for a variant or a kernel", 35,
                                     set_up_new});

}  // namespace
}  // namespace polybench
