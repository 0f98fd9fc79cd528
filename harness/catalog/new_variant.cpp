#include "harness/catalog/new_variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/catalog/offload.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

constexpr const char* variant_opening = R"(// A variant of {0}.
{1}//
//   polybench run {0} --with {2}      checks it, times it and ranks it
//   polybench check {0} --with {2}    tries it on awkward sizes
//
// Write only the computation. The harness owns the arrays: it fills the inputs, puts NaN in the
// outputs, keeps the time and checks the result. It passes the problem, and a context if the
// function has a second parameter for one ({3}::Context&):
//
//   context.scratch<T>(rows, cols)    temporary memory, allocated outside the clock
{4}//
// A template serves every element type. A plain function, for one type only, will do as well.

)";

constexpr const char* openmp_advice =
    "//   context.threads()                 the size of the team, which --threads sets\n";
constexpr const char* cuda_advice = R"(//
// The arrays are on the GPU already. The harness waits for your kernels and checks their launches.
)";

constexpr const char* offload_advice = R"(//
// The arrays are in the host's memory. Your data clauses copy them, and that is timed too, so compare
// your time with the column "with copies" of the other GPU variants.
)";

constexpr const char* opencl_advice =
    R"(//   context.program<T>()              the device code, from the .cl file of this file's name
//   program.launch("name", groups, arguments...)     groups: opencl::items(n), opencl::tiles(rows,
//                                     cols) or {count, width, height}
//
// The arrays are on the device already, and only kernels can read them.
)";

constexpr const char* device_code_opening =
    R"(// OpenCL C 1.2, after opencl/prelude.cl. T is the element type, and every integer arrives as Index.
// A view is declared with VECTOR, MATRIX or CUBE, and read with AT1, AT or AT3:
//
//   kernel void scale(T factor, const MATRIX(A), MATRIX(B)) {
//     const Cell c = tile_cell(A.cols);
//     if (c.i < A.rows && c.j < A.cols) AT(B, c.i, c.j) = factor * AT(A, c.i, c.j);
//   }
//
// The host launches that with
//
//   gpu.program<T>().launch("scale", opencl::tiles(A.rows(), A.cols()), T(2), A, B);

)";

constexpr const char* classic_opening =
    R"(/* A copy of the classic program, to edit or to give to a tool.

     polybench run {0} --with {1}      checks it, times it and ranks it
     polybench check {0} --with {1}    tries it on awkward sizes

   Only {2} is measured, on the harness's random inputs, so keep its name and its
   parameters. Its arrays are plain C arrays, in row-major order. OpenMP pragmas turn OpenMP on.
   The header comes from the kernel's folder, unless there is one beside this file. */
)";

/// What problem.hpp says of the kernel: the `///` lines above its struct, as a plain comment, and
/// the struct's data members, which stand before its functions.
struct ProblemText {
  std::string summary;
  std::vector<std::string> members;

  explicit ProblemText(const Kernel& kernel) {
    const std::vector<std::string> lines =
        split(read_file(kernel.source_file("problem.hpp")), '\n');
    auto line = lines.begin();
    for (; line != lines.end() && !opens_struct(*line); line++)
      summary = line->starts_with("///") ? summary + line->substr(1) + "\n" : "";
    if (line == lines.end()) return;

    std::string member;
    while (++line != lines.end()) {
      const std::string code = trimmed(line->substr(0, line->find("//")));
      if (code.find_first_of("(}") != std::string::npos) return;
      if (!code.empty()) member += " " + trimmed(*line);
      if (code.ends_with(';')) members.push_back(trimmed(std::exchange(member, "")));
    }
  }

  static bool opens_struct(const std::string& line) {
    return line.find("struct ") != std::string::npos && line.ends_with('{');
  }
};

/// For a line such as "Matrix<const T> A, B;  // N × N".
std::string raw_access(const std::string& member, const std::string& problem) {
  const std::size_t open = member.find('<'), close = member.find('>'), end = member.find(';');
  const std::string remark = trimmed(member.substr(end + 1));
  if (close > end) return fmt::format("  // Also in {}: {}\n", problem, member);

  const std::string view = member.substr(0, open);
  const std::vector<std::string> extents = view == "Vector"   ? split("size", ' ')
                                           : view == "Matrix" ? split("rows cols", ' ')
                                                              : split("planes rows cols", ' ');
  std::string code;
  for (const std::string& spaced : split(member.substr(close + 1, end - close - 1), ',')) {
    const std::string name = trimmed(spaced);
    std::vector<std::string> sizes;
    sizes.reserve(extents.size());
    for (const std::string& extent : extents)
      sizes.push_back(fmt::format("{0}_{1} = {2}.{0}.{1}()", name, extent, problem));
    code += fmt::format("  [[maybe_unused]] {0}* {1}_data = {2}.{1}.data();{3}\n",
                        member.substr(open + 1, close - open - 1), name, problem,
                        remark.empty() ? "" : "  " + remark);
    code += fmt::format("  [[maybe_unused]] const Index {};\n", join(sizes));
  }
  return code;
}

/// Puts raw pointers and sizes at the top of the function that the harness calls.
std::string with_raw_access(std::string code, const ProblemText& problem) {
  const std::size_t registration = code.rfind("POLYBENCH_VARIANT(");
  const std::size_t name_start = code.find(',', registration) + 1;
  const std::string name =
      trimmed(code.substr(name_start, code.find(')', name_start) - name_start));
  const std::size_t head = code.rfind("void " + name + "(", registration),
                    body = code.find('{', head);
  if (body == std::string::npos)
    throw UsageError("the kernel's simple variant has no function " + name + " to start from");

  const std::string first_parameter = code.substr(head, code.find_first_of(",)", head) - head);
  std::string access =
      "\n  // Raw pointers and sizes, for code that you already have. Rows lie one after another:\n"
      "  // in a matrix, [i][j] is data[i * cols + j].\n";
  for (const std::string& member : problem.members)
    access += raw_access(member, first_parameter.substr(first_parameter.find_last_of(" &") + 1));
  return code.insert(body + 1, access);
}

/// An OpenMP program is still right on one thread, without its pragmas.
std::string on_one_thread(const std::string& code) {
  std::string plain;
  bool is_dropped = false, is_continued = false;
  for (const std::string& line : split(code.substr(code.find("#include")), '\n')) {
    if (!is_continued)
      is_dropped = (trimmed(line).starts_with("#pragma omp") &&
                    !trimmed(line).starts_with("#pragma omp simd")) ||
                   (trimmed(line).starts_with("//") && line.find("thread") != std::string::npos);
    is_continued = line.ends_with('\\');
    if (!is_dropped) plain += line + "\n";
  }
  plain = replaced(replaced(plain, "cpu.threads()", "1"), "(openmp,", "(seq,");
  return trimmed(replaced(plain, "openmp::Context", "[[maybe_unused]] seq::Context")) + "\n";
}

}  // namespace

std::string starter_text(const Kernel& kernel, const std::string& backend, const fs::path& file) {
  // The name goes into a comment, which it must not end.
  std::string shown = file.filename();
  if (!std::ranges::all_of(shown,
                           [](char c) { return is_word_character(c) || c == '.' || c == '-'; }))
    shown = "FILE";
  if (file.extension() == ".c")
    return fmt::format(classic_opening, kernel.name(), shown, kernel.classic_function()) +
           read_file(kernel.source_file(kernel.name() + ".c"));

  const std::string model = backend == "cuda"           ? "cuda-simple.cu"
                            : backend == "opencl"       ? "opencl.cpp"
                            : is_offload_model(backend) ? backend + ".cpp"
                                                        : "openmp-simple.cpp";
  const std::string code = read_file(kernel.source_file(model));
  if (code.find("POLYBENCH_VARIANT(") == std::string::npos)
    throw UsageError(fmt::format("{} has no {} to start from", kernel.name(), model));
  const ProblemText problem(kernel);
  if (backend == "opencl")
    return fmt::format(variant_opening, kernel.name(), problem.summary, shown, backend,
                       opencl_advice) +
           code;
  if (is_offload_model(backend))
    return fmt::format(variant_opening, kernel.name(), problem.summary, shown, "offload",
                       offload_advice) +
           code;
  const char* advice = backend == "cuda" ? cuda_advice : backend == "openmp" ? openmp_advice : "";
  return fmt::format(variant_opening, kernel.name(), problem.summary, shown, backend, advice) +
         with_raw_access(backend == "seq" ? on_one_thread(code) : code, problem);
}

std::string starter_device_code(const Kernel& kernel) {
  return device_code_opening + read_file(kernel.source_file("opencl.cl"));
}

}  // namespace polybench
