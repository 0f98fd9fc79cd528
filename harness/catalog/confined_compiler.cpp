#include "harness/catalog/confined_compiler.hpp"

#include <unistd.h>

#include "harness/catalog/catalog.hpp"
#include "harness/sandbox/named_files.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "harness/support/process.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

/// Not whole kernels' folders, in which their owner may keep a solution or a class's submissions.
Paths project_sources() {
  const fs::path& top = Folders::of_this_program().source;
  Paths paths = {top / "harness", top / "utilities", top / "offload"};
  for (const std::string& backend : backend_folders())
    paths.push_back(top / backend);
  for (const Kernel& kernel : all_kernels())
    for (const fs::path& folder : {kernel.folder(), kernel.folder().parent_path()})
      for (const fs::path& file : fs::directory_iterator(top / folder))
        if (is_header(file) || file.filename() == kernel.name() + ".c" || is_built_in(file))
          paths.push_back(file);
  return paths;
}

/// What any variant needs: the kernels' definitions and the back ends' contexts.
Paths project_interface() {
  const fs::path& top = Folders::of_this_program().source;
  Paths paths = {top / "harness", top / "utilities", top / "offload"};
  const auto add_with_includes = [&](const fs::path& header) {
    paths.push_back(header);
    std::ranges::copy(headers_of(header, {top}), std::back_inserter(paths));
  };
  for (const std::string& backend : backend_folders())
    for (const char* name : {"variant.hpp", "variant.cuh"})
      add_with_includes(top / backend / name);
  for (const Kernel& kernel : all_kernels()) {
    add_with_includes(kernel.source_file("problem.hpp"));
    paths.push_back(kernel.source_file(kernel.name() + ".h"));
  }
  return paths;
}

Hiding take_hiding(std::vector<std::string>& command) {
  constexpr std::string_view option = "--hide=";
  if (command.size() < 2 || !command.front().starts_with(option)) return {};
  const Hiding hiding = Hiding::parse(command.front().substr(option.size()));
  command.erase(command.begin());
  return hiding;
}

}  // namespace

void compile_confined(const fs::path& folder, std::vector<std::string> command) {
  const Hiding hiding = take_hiding(command);
  Sandbox sandbox{.readable = hiding.tuned ? project_interface() : project_sources(),
                  .own_folder = fs::canonical(folder),
                  .opens_any_folder = true,
                  .hiding = hiding};
  const fs::path beside = fs::canonical(folder / "beside");
  const NamedFiles named(command);
  Paths& readable = sandbox.readable;
  readable.insert(readable.end(), named.software.begin(), named.software.end());

  // A folder that holds the file may hold other submissions too, so only headers are taken from it.
  Paths searched = {beside};
  for (const fs::path& link : fs::directory_iterator(folder))
    if (link.filename().string().starts_with("elsewhere-")) searched.push_back(fs::canonical(link));
  for (const fs::path& headers : named.header_folders)
    if (headers == fs::current_path() || exists(headers / "problem.hpp") ||
        std::ranges::count(searched, headers) > 0)
      continue;
    else if (lies_in(beside, headers))
      searched.push_back(headers);
    else
      readable.push_back(headers);
  for (const char* copy : {"source.c", "source.cpp", "source.cu"})
    if (exists(folder / copy))
      for (const fs::path& header : headers_of(folder / copy, searched))
        readable.push_back(header);

  const std::vector<std::string> environment = sandbox.environment();
  enter_sandbox(sandbox);
  execvpe(command.front().c_str(), pointers_to(command).data(), pointers_to(environment).data());
  throw std::system_error(errno, std::generic_category(), command.front());
}

}  // namespace polybench
