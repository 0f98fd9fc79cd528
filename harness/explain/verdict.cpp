#include "harness/explain/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/explain/trace.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

struct Diagnosis {
  const char *kind, *title, *advice;
};

constexpr Diagnosis likely_race = {
    "likely-race", "The result depends on the threads, as it does with a race",
    "Declare every variable that a thread changes inside the parallel loop, and check that no "
    "iteration of that loop needs the result of another."};

/// The first that applies explains those after it.
constexpr std::pair<Clue, Diagnosis> diagnoses_of_clues[] = {
    {Clue::read_before_set,
     {"unset-read", "Memory is read before it is set",
      "Set each output and scratch array, usually to zero, before you add to it. They hold NaN at "
      "the start of every run."}},
    {Clue::tf32,
     {"tf32", "The result has only the precision of TF32",
      "Ask for full precision in each product of matrices. In PyTorch, leave allow_tf32 off."}},
    {Clue::rounding,
     {"rounding", "The result is wrong by rounding only",
      "The algorithm is right but less exact than the plain loop nest. Use fewer levels of a fast "
      "method such as Strassen's, or add the terms in blocks."}},
    {Clue::float_precision,
     {"float-precision", "The result has only the precision of float",
      "Look for a float variable, a constant such as 0.2f or a function such as sqrtf, and use the "
      "case's own type there."}},
    {Clue::right_on_one_thread, likely_race},
    {Clue::differs_between_runs,
     {"varies", "The same inputs give different results",
      "Look for a variable that is read before it is set, for a value kept from an earlier run, or "
      "for threads that do not wait for each other."}},
    {Clue::only_at_edge,
     {"edge", "The result is wrong only at an edge",
      "Check the first and last values of the loops, and what happens to the remainder when the "
      "size is no multiple of the tile or of the number of threads."}},
    {Clue::never_written,
     {"never-written", "An output is not written",
      "Check that the loops cover every index, and that the result goes to the array of that "
      "name."}}};

constexpr std::pair<std::string_view, Diagnosis> diagnoses_of_words[] = {
    {"it does not compile",
     {"compile-error", "It does not compile",
      "Mend the first error, since the later ones often follow from it."}},
    {"timed out",
     {"timeout", "It does not finish in time",
      "Look for a loop whose end is never reached, or for a barrier or a lock that only some "
      "threads get to. If it is only slow, choose a smaller dataset."}},
    {"it raised",
     {"exception", "It raises an exception", "Read the last line of the traceback first."}},
    {"JAX computes in float32",
     {"float-precision", "JAX would compute in float32", "Add that line below the imports."}},
    {"crashed: ",
     {"crash", "It crashes",
      "Check the indices and the pointers on that line against the sizes of the arrays."}},
    {"it wrote past",
     {"out-of-bounds", "It writes outside an array",
      "Check the loop's last value: an array of n elements ends at n - 1."}},
    {"it wrote before",
     {"out-of-bounds", "It writes outside an array",
      "Check the loop's first value, and every index that subtracts from it."}},
    {"it changed the input",
     {"changed-input", "It changes an input",
      "Copy the input to scratch memory, and change the copy."}},
    {"right in its first run",
     {"later-run", "It is right in its first run but not in a later one",
      "Keep nothing from one run to the next that depends on the arrays or the scalars, since they "
      "change."}}};

// compute-sanitizer sees races only on shared memory.
constexpr Diagnosis global_race = {
    "global-race", "The same inputs give different results, as they do with a race",
    "Look for an element that several threads write, or that one block writes while another reads "
    "it. Add to it with atomicAdd, or give it one owner. Only the end of a launch makes blocks "
    "wait for each other."};

Diagnosis diagnosis_of(const Result& result) {
  const Outcome& outcome = result.outcome;
  const bool is_on_gpu = result.backend == "cuda";
  for (const auto& [clue, diagnosis] : diagnoses_of_clues)
    if (outcome.clues.contains(clue))
      return is_on_gpu && clue == Clue::differs_between_runs ? global_race : diagnosis;
  const std::string first_line = outcome.reason.substr(0, outcome.reason.find('\n'));
  for (const auto& [words, diagnosis] : diagnoses_of_words)
    if (first_line.find(words) != std::string::npos) return diagnosis;
  if (outcome.status == Status::failed)
    return {"failure", "It cannot be run to its end", "Remove the cause that is named above."};
  return {"wrong-values", "It computes other values than the kernel",
          "Compare your loops with the kernel's definition, which `polybench list KERNEL` shows. "
          "With small sizes, --save-arrays writes the inputs and outputs for you to look at."};
}

std::string as_sentence(std::string text) {
  if (text.starts_with("it ") || text.starts_with("right") || text.starts_with("timed") ||
      text.starts_with("crashed") || text.starts_with("the ") || text.starts_with("a "))
    text.front() = static_cast<char>(std::toupper(text.front()));
  return text.find('\n') == std::string::npos ? text + "." : text;
}

/// Of GCC's and clang's first "FILE:LINE:COLUMN: error: ".
Place place_of_first_error(const std::string& messages) {
  for (const std::string& line : split(messages, '\n'))
    if (const std::size_t end = line.find(": error: "); end != std::string::npos)
      return Place::of(line.substr(0, line.rfind(':', end - 1)));
  return {};
}

std::string cell_text(const Trace::Event& event, const Problem& problem) {
  const auto array = std::ranges::find(problem.arrays, event.array, &Array::name);
  if (array == problem.arrays.end()) return "scratch memory";
  const Cell cell = array->cell_at(event.index);
  const Index indices[] = {cell.i, cell.j, cell.k};
  return fmt::format("{}[{}]", array->name, fmt::join(indices, indices + array->rank, "]["));
}

}  // namespace

Finding finding_of_verdict(const Result& result) {
  const Outcome& outcome = result.outcome;
  const auto [kind, title, advice] = diagnosis_of(result);
  return {kind,
          title,
          as_sentence(outcome.reason),
          replaced(advice, "KERNEL", result.kernel),
          outcome.place ? outcome.place : place_of_first_error(outcome.reason),
          true};
}

void trace_to_its_source(Finding& finding, Examination& examination) {
  if (finding.kind != "unset-read" && finding.kind != "crash") return;
  const Trace trace = Trace::of(examination);
  const Problem& problem = examination.problem();
  if (const auto& load = trace.unset_load; load && finding.kind == "unset-read") {
    finding.title =
        (load->array.empty() ? "Scratch memory" : load->array) + " is read before it is set";
    finding.place = load->place;
    finding.evidence.insert(0, fmt::format("This line reads {} before anything has been written "
                                           "there. ",
                                           cell_text(*load, problem)));
  }
  if (const auto& stray = trace.stray_access; stray && finding.kind == "crash") {
    finding.title = "It crashes outside the array " + stray->array;
    finding.place = stray->place;
    finding.evidence += fmt::format(" At {}, an access on this line left {} for {}.",
                                    sizes_text(examination.batch().cases.front().sizes),
                                    stray->array, cell_text(*stray, problem));
  }
}

}  // namespace polybench
