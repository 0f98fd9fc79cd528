#include "harness/catalog/workshop.hpp"

#include "harness/support/host.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

Folders make_workshop(const Folders& installed) {
  if (cache_folder().empty())
    throw UsageError("there is nowhere to compile: set HOME or XDG_CACHE_HOME");
  // A new installation at the same place starts afresh, whatever dates its sources have.
  const auto born = last_write_time(installed.build / "installed").time_since_epoch().count();
  const fs::path top =
      cache_folder() / "workshops" / digest_text(installed.source.string() + std::to_string(born));
  create_directories(top / "build");
  const auto link = [](const fs::path& to, const fs::path& from) {
    std::error_code already_there;
    create_symlink(to, from, already_there);
  };
  for (const fs::path& part : fs::directory_iterator(installed.source))
    link(part, top / part.filename());
  link(installed.build / "utilities", top / "build/utilities");
  return {canonical(top), canonical(top / "build")};
}

}  // namespace

const Folders& workshop() {
  const Folders& own = Folders::of_this_program();
  static const Folders folders = own.is_installed() ? make_workshop(own) : own;
  return folders;
}

}  // namespace polybench
