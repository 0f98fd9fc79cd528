#pragma once

#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "harness/support/descriptor.hpp"

namespace starpu {

/// A folder for StarPU's calibration and performance models that no other process is using: two
/// that share one abort. It is the first free one of this host, so a later run finds the models.
class Home {
 public:
  /// Under STARPU_HOME if the user has set that, else under `cache_folder`.
  explicit Home(const std::filesystem::path& cache_folder) {
    const char* wish = std::getenv("STARPU_HOME");
    if (!wish && cache_folder.empty())
      throw std::runtime_error("StarPU needs a folder: set HOME or STARPU_HOME");
    char host[256] = {};
    gethostname(host, sizeof host - 1);
    const std::filesystem::path of_host = (wish ? wish : cache_folder / "starpu") / host;
    create_directories(of_host);
    for (int slot = 0; !take(of_host / std::to_string(slot)); slot++) {
    }
    // A process that was killed may have left half a file, on which StarPU aborts.
    if (exists(folder_ / "in-use")) remove_all(folder_);
    create_directories(folder_);
    std::ofstream(folder_ / "in-use").flush();
    setenv("STARPU_HOME", folder_.c_str(), 1);
    unsetenv("XDG_CACHE_HOME");  // which StarPU would prefer
  }

  ~Home() { unlink((folder_ / "in-use").c_str()); }

 private:
  bool take(const std::filesystem::path& folder) {
    folder_ = folder;
    const std::string file = folder.string() + ".lock";
    lock_ = polybench::Descriptor(polybench::or_throw(
        open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), file.c_str()));
    if (flock(lock_.number(), LOCK_EX | LOCK_NB) == 0) return true;
    const int error = errno;
    if (error == EWOULDBLOCK) return false;
    throw std::system_error(error, std::generic_category(), "locking " + file);
  }

  std::filesystem::path folder_;
  polybench::Descriptor lock_;
};

}  // namespace starpu
