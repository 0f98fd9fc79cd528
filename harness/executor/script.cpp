#include "harness/executor/script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/executor/executor.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// A size goes by its macro's name in either case, and by "steps" too if it counts those.
std::string lines_of(const Problem& problem, const Sizes& sizes) {
  std::string lines;
  for (const Array& array : problem.arrays)
    if (array.address)
      lines += fmt::format("{} {} {} {} {}\n", array.is_output() ? "output" : "input", array.name,
                           name_of(array.type), reinterpret_cast<std::uintptr_t>(array.address),
                           fmt::join(array.shape.begin(), array.shape.begin() + array.rank, " "));
  for (const auto& [name, value] : problem.scalars)
    lines += fmt::format("scalar {} {}\n", name, value);
  for (const auto& [name, value] : sizes) {
    lines += fmt::format("size {0} {2}\nsize {1} {2}\n", name, lower_case(name), value);
    for (const SizeRule& rule : problem.size_rules)
      if (rule.name == name && rule.counts_steps) lines += fmt::format("size steps {}\n", value);
  }
  return lines;
}

Script* served_script = nullptr;

}  // namespace

void Script::take(const char* step, const std::string& value) {
  take_(step, value.c_str());
  throw_if_told();
}

void Script::throw_if_told() {
  if (const auto told = told_.extract("failed")) throw std::runtime_error(told.mapped());
  if (const auto told = told_.extract("skipped")) throw Unavailable(told.mapped());
}

PreparedCase::Code Script::code_for(const Sizes& sizes) {
  told_.erase("wrong");
  PreparedCase::Code code;
  code.before_run = [this, sizes, is_first = true](const Problem& problem) mutable {
    if (std::exchange(is_first, false)) take("prepare", lines_of(problem, sizes));
    take("bind");
    may_run_ = !told_.contains("wrong");
  };
  code.wake = [this] { run_(0); };
  code.run = [this](const Problem&, Workspace&) {
    if (may_run_) run_(1);
    if (!told_.empty()) throw_if_told();
  };
  return code;
}

void Script::describe_in(Inspection& inspection) {
  take("inspect");
  if (const auto told = told_.extract("wrong")) inspection.fault = told.mapped();
  inspection.notes.merge(told_);
  told_.clear();
}

extern "C" {

POLYBENCH_EXPORT void polybench_serve(int socket, Script::Take* take, Script::Run* run) {
  Script script(take, run);
  serve_judge(socket, served_script = &script);
}

POLYBENCH_EXPORT void polybench_tell(const char* kind, const char* text) {
  served_script->tell(kind, text);
}

POLYBENCH_EXPORT void polybench_copy(std::byte* to, std::byte* from, std::size_t bytes) {
  try {
    if (to != from) served_script->backend->copy({to, bytes}, {from, bytes});
  } catch (const std::exception& error) {
    served_script->tell("failed", error.what());
  }
}
}

}  // namespace polybench
