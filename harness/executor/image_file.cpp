// Where clang's runtime takes the host for its device, it writes the device's code to a file in
// /tmp, whatever TMPDIR says, and leaves it there. A confined executor may not write there. So this
// function stands in for the C library's, and gives that one caller a file in memory.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "harness/api/manifest.h"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" POLYBENCH_EXPORT int mkstemp(char* name) {
  constexpr char image_name[] = "/tmp/tmpfile_XXXXXX";
  if (std::strcmp(name, image_name) != 0) return mkostemp(name, 0);
  const int file = memfd_create("polybench-image", 0);
  *fmt::format_to_n(name, sizeof image_name - 1, "/proc/self/fd/{}", file).out = '\0';
  // The caller closes its descriptor before it loads the file.
  return dup(file);
}
