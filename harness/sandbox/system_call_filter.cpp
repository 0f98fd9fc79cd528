#include "harness/sandbox/system_call_filter.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/support/descriptor.hpp"

namespace polybench {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t own_architecture = 0;
#endif

// Calls from this number on are newer than this filter, or of x86's 32-bit interface. Libraries
// fall back on older ones.
constexpr std::uint32_t first_unknown_call = 450;

constexpr long refused_calls[] = {
    // The network, and servers on this host
    SYS_connect, SYS_io_uring_setup,
    // Other processes
    SYS_ptrace, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_open,
    SYS_pidfd_send_signal, SYS_setpriority, SYS_ioprio_set, SYS_setsid, SYS_setpgid, SYS_unshare,
    SYS_setns,
    // What outlives the process
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key,
    SYS_request_key, SYS_keyctl, SYS_bpf, SYS_syslog,
    // Files
    SYS_truncate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr, SYS_getxattr, SYS_lgetxattr};

// Linkers and caches would stop at a refusal of these, so they seem to succeed.
constexpr long ignored_calls[] = {
#ifdef __x86_64__
    SYS_chmod,  SYS_chown,    SYS_lchown, SYS_utime,    SYS_utimes,   SYS_futimesat,
#endif
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat};

class Filter {
 public:
  using Values = std::vector<long>;
  static constexpr std::uint32_t allowed = SECCOMP_RET_ALLOW, refused = SECCOMP_RET_ERRNO | EPERM,
                                 unknown = SECCOMP_RET_ERRNO | ENOSYS, ignored = SECCOMP_RET_ERRNO;

  Filter() {
    load(offsetof(seccomp_data, arch));
    jump(BPF_JEQ, own_architecture, 1, 0);
    end(SECCOMP_RET_KILL_PROCESS);
    load(offsetof(seccomp_data, nr));
    jump(BPF_JGE, first_unknown_call, 0, 1);
    end(unknown);
  }

  void answer(long call, std::uint32_t verdict) {
    jump(BPF_JEQ, call, 0, 1);
    end(verdict);
  }

  /// Goes by the low half of one argument, under `mask`. A call can have several such rules.
  void refuse_if(long call, int argument, bool is_among, const Values& values,
                 std::uint32_t mask = ~0U) {
    const int count = std::ssize(values);
    jump(BPF_JEQ, call, 0, count + 5);
    load(offsetof(seccomp_data, args) + 8 * argument);
    code_.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask));
    for (int left = count; const long value : values)
      jump(BPF_JEQ, value, left-- + (is_among ? 0 : 1), 0);
    code_.push_back(BPF_STMT(BPF_JMP | BPF_JA, is_among ? 1U : 0U));
    end(refused);
    load(offsetof(seccomp_data, nr));
  }

  void install() {
    end(allowed);
    const sock_fprog program{static_cast<unsigned short>(code_.size()), code_.data()};
    // Without the flag, kernels before 5.16 also slow the process's loads, against speculation.
    or_throw(
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program),
        "installing a seccomp filter");
  }

 private:
  void load(std::uint32_t offset) { code_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  void end(std::uint32_t verdict) { code_.push_back(BPF_STMT(BPF_RET | BPF_K, verdict)); }
  void jump(std::uint16_t test, std::uint32_t value, std::uint8_t if_so, std::uint8_t if_not) {
    code_.push_back({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), if_so, if_not, value});
  }

  std::vector<sock_filter> code_;
};

}  // namespace

bool can_filter_system_calls() {
  const std::uint32_t action = SECCOMP_RET_ERRNO;
  return own_architecture != 0 && syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0;
}

void filter_system_calls(bool may_accept) {
  constexpr bool among = true, not_among = false;
  const long self = getpid(), parent = getppid();
  Filter filter;
  for (const long call : refused_calls)
    filter.answer(call, Filter::refused);
  for (const long call : {SYS_accept, SYS_accept4})
    if (!may_accept) filter.answer(call, Filter::refused);
  for (const long call : ignored_calls)
    filter.answer(call, Filter::ignored);
  // Its flags are out of a filter's sight, and the C library falls back on clone.
  filter.answer(SYS_clone3, Filter::unknown);
  filter.refuse_if(SYS_clone, 0, not_among, {0}, CLONE_NEWUSER);

  // NVIDIA's driver wants a local socket. One of these kinds is mute without `connect` or `accept`.
  for (const long call : {SYS_socket, SYS_socketpair}) {
    filter.refuse_if(call, 0, not_among, {AF_UNIX});
    filter.refuse_if(call, 1, not_among, {SOCK_STREAM, SOCK_SEQPACKET}, 0xf);
  }
  filter.refuse_if(SYS_kill, 0, not_among, {0, self});
  filter.refuse_if(SYS_tgkill, 0, not_among, {self});
  filter.refuse_if(SYS_prlimit64, 0, not_among, {0, self});
  filter.refuse_if(SYS_fcntl, 1, among, {F_SETOWN, F_SETOWN_EX, F_SETLEASE});
  filter.refuse_if(SYS_ioctl, 1, among, {FIOSETOWN, SIOCSPGRP});
  for (const long call :
       {SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr})
    filter.refuse_if(call, 0, among, {parent});
  filter.install();
}

}  // namespace polybench
