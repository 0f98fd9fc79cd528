#include "harness/results/machine.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <sstream>

#include "harness/catalog/catalog.hpp"
#include "harness/results/ceilings_file.hpp"
#include "harness/support/files.hpp"
#include "harness/support/host.hpp"
#include "polybench.h"

namespace polybench {
namespace {

/// The lines "name: value" of a file, with the first value of each name.
std::map<std::string, std::string> read_facts(const std::filesystem::path& file) {
  std::map<std::string, std::string> facts;
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);)
    if (const std::size_t colon = line.find(": "); colon != std::string::npos && colon > 0)
      facts.try_emplace(line.substr(0, line.find_last_not_of("\t ", colon - 1) + 1),
                        line.substr(colon + 2));
  return facts;
}

}  // namespace

std::string cpu_name() {
  static const std::string name = [] {
    utsname system{};
    uname(&system);
    const std::string model = read_facts("/proc/cpuinfo")["model name"];
    return model.empty() ? system.machine : model;
  }();
  return name;
}

std::string version_text() {
  auto build = read_facts(Folders::of_this_program().build / "build-facts");
  return build["version"] + " (" + build["revision"] + ")";
}

Machine describe_machine() {
  utsname system{};
  uname(&system);

  Machine machine;
  machine.cpu = cpu_name();
  machine.cpus = usable_cpus();
  machine.system = std::string(system.sysname) + " " + system.release + " " + system.machine;
  machine.memory_bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (int level = 1; level <= 3; level++)
    if (const std::size_t bytes = polybench_cache_bytes(level))
      machine.cache_bytes["L" + std::to_string(level)] = bytes;

  auto build = read_facts(Folders::of_this_program().build / "build-facts");
  machine.revision = build["revision"];
  for (const std::string language : {"c", "c++", "cuda"})
    if (!build[language + " compiler"].empty()) {
      machine.compilers[language] = build[language + " compiler"];
      machine.flags[language] = build[language + " flags"];
    }
  machine.known_ceilings = load_ceilings();
  return machine;
}

std::string node_name() {
  if (const char* name = std::getenv("SLURMD_NODENAME")) return name;
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace polybench
