#include "harness/catalog/python_variant.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/catalog/compile_folders.hpp"
#include "harness/sandbox/system_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

constexpr const char* python_opening = R"(# A variant of {0}.
#
#   polybench run {0} --with FILE.py      checks it, times it and ranks it
#   polybench check {0} --with FILE.py    tries it on awkward sizes
#
# The function takes the kernel's arrays and scalars by name. It writes its outputs in place, or
# returns them: {1}. What a JIT compiles in the first call is not timed.
)";

constexpr const char* python_wrapper = R"(

def {0}({1}):
    # This is right, but NumPy does all the work. Put your own code in its place.
    {2} = {3}
    with_numpy({1})
    return {4}
)";

fs::path python_folder() { return Folders::of_this_program().source / "python"; }

std::multimap<std::string, std::string> facts_in(const std::string& description) {
  std::multimap<std::string, std::string> facts;
  for (const std::string& fact : split(description, '\0'))
    facts.emplace(fact.substr(0, fact.find(' ')), after(fact, " "));
  return facts;
}

std::string starter_around_numpy(const Kernel& kernel, const Problem& problem,
                                 const std::string& framework, const std::string& outputs) {
  const std::string function = python_functions_of(kernel).front();
  const std::string code = read_file(examples_in("numpy") / (kernel.name() + ".py"));
  const std::string preamble = read_file(examples_in(framework) / "preamble.txt");
  const std::string head = split(after(code, "def " + function + "("), ')').front();
  if (head.empty())
    throw UsageError(fmt::format("{} has no numpy variant to start from", kernel.name()));
  std::vector<std::string> parameters, arrays, copies;
  for (const std::string& parameter : split(head, ','))
    if (const std::string name = trimmed(split(parameter, ':').front()); !name.empty()) {
      parameters.push_back(name);
      if (std::ranges::count(problem.arrays, name, &Array::name) == 0) continue;
      arrays.push_back(name);
      copies.push_back("to_numpy(" + name + ")");
    }
  return preamble + "\n\n" + replaced(code, "def " + function + "(", "def with_numpy(") +
         fmt::format(python_wrapper, function, join(parameters), join(arrays), join(copies),
                     outputs);
}

}  // namespace

const std::vector<std::string>& python_frameworks() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> found;
    std::error_code missing;
    for (const fs::path& folder : fs::directory_iterator(python_folder() / "variants", missing))
      found.push_back(folder.filename());
    std::ranges::sort(found);
    return found;
  }();
  return names;
}

fs::path examples_in(const std::string& framework) {
  return python_folder() / "variants" / framework;
}

std::vector<std::string> python_functions_of(const Kernel& kernel) {
  const std::string name = replaced(
      kernel.original() ? fs::path(kernel.name()).stem().string() : kernel.name(), "-", "_");
  if (std::isdigit(static_cast<unsigned char>(name.front())))
    return {kernel.classic_function(), "kernel"};
  return {name, kernel.classic_function(), "kernel"};
}

void describe_python(Variant& variant, const Kernel& kernel, const std::string& entry) {
  constexpr double most_seconds = 60, most_bytes = 4e9;
  const char* chosen = std::getenv("POLYBENCH_PYTHON");
  const std::string python = chosen && *chosen ? chosen : "python3";
  const fs::path program = python_folder() / "execute.py";
  std::vector<std::string> command = {python, "-B", program, "describe", absolute(variant.source)};
  if (!entry.empty() && variant.origin == Origin::given) command.push_back(entry);
  std::ranges::copy(python_functions_of(kernel), std::back_inserter(command));
  const Finished asked = run_within(command, most_seconds, {.memory_bytes = most_bytes});

  const auto facts = facts_in(asked.output);
  const auto fact = [&](const char* key) {
    return facts.contains(key) ? facts.find(key)->second : "";
  };
  variant.manifest = {fact("backend"), ~0U};
  variant.why_failed =
      asked.excess.empty() ? fact("failed") : "it was not read, since " + asked.excess;
  variant.why_skipped = fact("skipped");
  if (!asked.succeeded && variant.usable())
    variant.why_skipped = "it needs Python 3.10 or later, and " + python +
                          " is missing or older: POLYBENCH_PYTHON can name another";
  if (!variant.usable()) return;

  // Its results are stale when one of its files changes.
  std::string description = asked.output;
  Paths& readable = variant.named_software = {python_folder() / "polybench_executor"};
  for (const auto& [key, value] : facts) {
    if (key == "source" || key == "helper") description += digest_text(read_file(value));
    if (key == "source" || key == "helper" || key == "path") readable.emplace_back(value);
    if (key == "prefix")
      std::ranges::copy(installation_of(fs::path(value) / "bin/python"),
                        std::back_inserter(readable));
  }
  variant.module = compile_folders().build / "cache" / digest_text(description) / "description";
  create_directories(variant.module.parent_path());
  replace_file(variant.module, description);
  variant.compiled_with = fact("python");
  variant.interpreter = {fact("python"), "-uB",
                         program,        "serve",
                         variant.module, Folders::of_this_program().build / "executor.so"};
}

std::string python_starter(const Kernel& kernel, const std::string& framework) {
  if (!kernel.is_built()) throw UsageError(kernel.name() + " is not built: run make");
  const ClassicHeader header = kernel.header();
  const Problem problem = kernel.define(header.default_type, header.datasets.front());
  std::vector<std::string> outputs;
  for (const Array& array : problem.arrays)
    if (array.is_output()) outputs.push_back(array.name);
  const std::string example = read_file(examples_in(framework) / (kernel.name() + ".py"));
  return fmt::format(python_opening, kernel.name(), join(outputs)) +
         (example.empty() ? starter_around_numpy(kernel, problem, framework, join(outputs))
                          : example);
}

}  // namespace polybench
