#include "harness/catalog/probe_builder.hpp"

#include "harness/catalog/build_cache.hpp"
#include "harness/catalog/compile_folders.hpp"
#include "harness/support/process.hpp"

namespace polybench {

std::filesystem::path built_probe(const std::filesystem::path& source) {
  const Folders& folders = compile_folders();
  std::filesystem::path module = folders.build / (source.string() + ".so");
  create_directories(module.parent_path());
  // A class is explained by several processes at once.
  std::vector<std::string> command =
      make_command("probes.mk", relative(module, folders.source), {});
  command.insert(command.begin(), {"flock", module.parent_path()});
  if (const Finished make = run_to_end(command); !make.succeeded)
    throw Unavailable(compile_failure(make.output));
  return module;
}

}  // namespace polybench
