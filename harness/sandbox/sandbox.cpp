#include "harness/sandbox/sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <fstream>

#include "harness/sandbox/landlock.hpp"
#include "harness/sandbox/system_call_filter.hpp"
#include "harness/sandbox/system_files.hpp"

namespace polybench {
namespace {

constexpr rlim_t largest_file_bytes = rlim_t{1} << 30;

// A name that ends in an underscore stands for all that start so.
constexpr std::string_view passed_variables[] = {
    "PATH", "LANG", "LC_", "TZ", "LD_", "GLIBC_TUNABLES", "MALLOC_", "POLYBENCH_",
    // Compilers
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_",
    "NVCC_", "NIX_", "ASAN_", "LSAN_", "TSAN_", "UBSAN_",
    // Runtimes
    "OMP_", "GOMP_", "ACC_", "LIBOMPTARGET_", "KMP_", "OPENBLAS_", "MKL_", "PAPI_", "LIBPFM_",
    "CUDA_", "CUBLAS_", "NVIDIA_", "OCL_", "POCL_", "OPENCL_", "HSA_", "ROCR_",
    // Frameworks
    "NUMBA_", "CUPY_", "TORCH_", "PYTORCH_", "TRITON_", "JAX_", "XLA_", "CONDA_PREFIX"};

bool is_passed(std::string_view setting) {
  const std::string_view name = setting.substr(0, setting.find('='));
  return !name.ends_with("_CACHE_DIR") && name != "CUDA_CACHE_PATH" &&
         std::ranges::any_of(passed_variables, [&](std::string_view passed) {
           return passed.ends_with('_') ? name.starts_with(passed) : name == passed;
         });
}

/// Root keeps the right to read what others own, since Landlock binds it all the same.
void drop_capabilities(bool keeps_instruments) {
  constexpr int performance_monitoring = 38;  // CAP_PERFMON, of Linux 5.8
  std::uint64_t kept = 1 << CAP_DAC_OVERRIDE;
  if (keeps_instruments) kept |= 1 << CAP_SYS_NICE | std::uint64_t{1} << performance_monitoring;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct halves[2];
  or_throw(syscall(SYS_capget, &header, halves), "capget");
  for (__user_cap_data_struct& half : halves) {
    half.effective = half.permitted &= static_cast<std::uint32_t>(kept);
    half.inheritable = 0;
    kept >>= 32;
  }
  or_throw(syscall(SYS_capset, &header, halves), "capset");
}

void limit_resources() {
  rlimit size{};
  getrlimit(RLIMIT_FSIZE, &size);
  size.rlim_max = size.rlim_cur = std::min(size.rlim_cur, largest_file_bytes);
  setrlimit(RLIMIT_FSIZE, &size);
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  // If memory runs out before the judge has looked, this process is the one to go.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

}  // namespace

std::vector<std::string> Sandbox::environment() const {
  std::vector<std::string> settings = {"HOME=" + own_folder.string(),
                                       "TMPDIR=" + own_folder.string(), "CCACHE_DISABLE=1",
                                       "USER=polybench", "KMP_DUPLICATE_LIB_OK=true"};
  for (char** setting = environ; *setting; setting++)
    if (is_passed(*setting)) settings.emplace_back(*setting);
  return settings;
}

const std::string& why_no_sandbox() {
  static const std::string reason =
      !can_filter_system_calls() ? "this system has no seccomp filters"
      : Landlock::version() == 0 ? "this system has no Landlock, which needs Linux 5.13"
                                 : "";
  return reason;
}

std::filesystem::path openmp_registration_of(int process) {
  return fmt::format("/dev/shm/__KMP_REGISTERED_LIB_{}_{}", process, getuid());
}

void enter_sandbox(const Sandbox& sandbox) {
  Landlock files;
  Paths software = system_software();
  software.insert(software.end(), sandbox.readable.begin(), sandbox.readable.end());
  for (const auto& paths : {sandbox.hiding.visible_of(software), system_facts()})
    for (const std::filesystem::path& path : paths)
      files.allow(path, Landlock::read);
  for (const std::filesystem::path& path : system_devices(sandbox.reaches_devices))
    files.allow(path, Landlock::write);
  if (sandbox.opens_any_folder) files.allow("/", Landlock::list);
  files.allow(sandbox.own_folder, Landlock::create);
  files.allow(openmp_registration_of(getpid()), Landlock::write);

  limit_resources();
  drop_capabilities(sandbox.keeps_instruments);
  or_throw(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  files.enforce();
  filter_system_calls(sandbox.accepts_tools);
}

}  // namespace polybench
