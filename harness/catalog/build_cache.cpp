#include "harness/catalog/build_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <set>

#include "harness/catalog/compile_folders.hpp"
#include "harness/catalog/user_flags.hpp"
#include "harness/sandbox/named_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

constexpr Limits confined_limits{.processes = 64, .threads = 1024, .memory_bytes = 4e9};

constexpr const char* advice_on_denial =
    "The compiler is confined. It reads the headers beside or below the file, and the folders that "
    "-I names. --no-sandbox turns that off.\n";

std::string advice_on_hiding(const Hiding& hiding) {
  return fmt::format(
      "The compiler may read the file's own headers, but not {}.\n",
      !hiding.blas    ? "the project's variants and their shared code"
      : !hiding.tuned ? "a library of linear algebra"
                      : "the project's variants, their shared code or a library of linear algebra");
}

std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const unsigned char c : text)
    literal += c == '"' || c == '\\' || c < ' ' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return literal + '"';
}

/// Of NAME.cpp, the text of NAME.cl if there is one.
std::string device_code_of(const fs::path& source) {
  const fs::path file = fs::path(source).replace_extension(".cl");
  if (language_of(source) != Language::cpp || !fs::is_regular_file(file)) return "";
  return fmt::format("#line 1 {}\n{}\n", c_string(file.filename()), read_text(file));
}

/// A new header can hide one of ours, which no list of the files read last time would show.
std::string headers_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(folder, unreadable))
    if (is_header(file)) names.insert(file.filename());
  return join({names.begin(), names.end()});
}

/// Of the contents of every file that the compiler read for `product`. Dates would miss a header
/// that was unpacked or moved into place.
std::string digest_of_inputs(const fs::path& product) {
  const std::string rule = replaced(read_file(product.string() + ".d"), "\\\n", " ");
  std::string digests;
  for (std::string name : split(replaced(rule.substr(0, rule.find('\n')), "\\ ", "\n"), ' ')) {
    name = replaced(replaced(replaced(name, "\n", " "), "\\#", "#"), "$$", "$");
    const fs::path file = compile_folders().source / name;
    std::error_code no_file;
    if (fs::is_regular_file(file, no_file) && !fs::equivalent(file, product, no_file))
      digests += digest_text(read_file(file));
  }
  return digest_text(digests);
}

}  // namespace

std::vector<std::string> make_command(const std::string& makefile, const std::string& goal,
                                      const MakeSettings& settings) {
  const Folders& folders = compile_folders();
  // With both V and -s, only the compiler speaks.
  std::vector<std::string> command = {
      "env", "-u", "MAKEFLAGS",    "-u", "MAKELEVEL",        "-u", "WERROR", "make", "-s",
      "V=1", "-C", folders.source, "-f", "make/" + makefile, goal};
  command.push_back("BUILD=" + fs::relative(folders.build, folders.source).string());
  for (const auto& [name, value] : settings)
    command.push_back(name + "=" + replaced(value, "$", "$$"));
  return command;
}

std::string numbered_text(const fs::path& file) {
  return fmt::format("#line 1 {}\n{}\n\n", c_string(fs::absolute(file)), read_text(file));
}

// Make sees only the copy, under a plain name, so the user's name can be anything.
Made make_cached(const MakeJob& job) {
  const Folders& folders = compile_folders();
  const auto& [source, text, product, given_settings, limits, header_folders] = job;
  MakeSettings settings = given_settings;
  if (limits.is_confined) settings["CONFINER"] = shell_quoted(Folders::of_this_program().program());
  if (limits.is_confined && !limits.hiding.is_empty()) settings["HIDDEN"] = limits.hiding.names();
  const fs::path original = fs::absolute(source);
  if (text.find('\0') != std::string::npos)
    return {false, {}, source.string() + " is not UTF-8 text: if it is UTF-16, save it again"};
  const std::string device_code = device_code_of(original);
  std::string headers = headers_in(original.parent_path());
  for (const fs::path& elsewhere : header_folders)
    headers += elsewhere.string() + headers_in(elsewhere);
  const fs::path folder =
      folders.build / "cache" /
      digest_text(join(make_command("", product, settings), "\n") + headers + text + device_code);
  const fs::path copy = folder / ("source" + ending_of(language_of(source)));

  fs::create_directories(folder);
  const Descriptor lock(or_throw(
      open((folder / "lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), folder.c_str()));
  flock(lock.number(), LOCK_EX);
  if (!fs::exists(copy)) {
    std::error_code already_there;
    fs::create_directory_symlink(original.parent_path(), folder / "beside", already_there);
    for (int number = 0; const fs::path& elsewhere : header_folders)
      fs::create_directory_symlink(elsewhere, folder / fmt::format("elsewhere-{}", number++),
                                   already_there);
    if (!device_code.empty()) replace_file(folder / "source.cl", device_code);
    replace_file(copy, text);
  }

  const fs::path target = copy.string() + product, stamp = folder / "inputs";
  const bool is_current = fs::exists(target) && read_file(stamp) == digest_of_inputs(target);
  if (!is_current) fs::remove(target);
  const std::string& plain_name = settings["SOURCE"] = fs::relative(copy, folders.source);
  const Finished make = run_within(make_command("module.mk", plain_name + product, settings),
                                   limits.seconds, limits.is_confined ? confined_limits : Limits());
  if (!make.excess.empty())
    return {false, target,
            "the compiler was stopped, since " + make.excess +
                (make.excess.ends_with(" s") ? " (--compile-timeout sets the limit)"
                                             : " (--no-sandbox lifts this limit)"),
            true};

  const std::string messages =
      replaced(make.output, fs::path(plain_name).replace_filename("beside").string(),
               original.parent_path().string());
  const bool was_denied =
      limits.is_confined && messages.find("Permission denied") != std::string::npos;
  const std::string advice =
      limits.hiding.is_empty() ? advice_on_denial : advice_on_hiding(limits.hiding);
  if (!make.succeeded) return {false, target, messages + (was_denied ? advice : "")};
  if (!is_current || !messages.empty()) replace_file(folder / "messages", messages);
  if (!is_current) replace_file(stamp, digest_of_inputs(target));
  return {true, target, read_file(folder / "messages")};
}

}  // namespace polybench
