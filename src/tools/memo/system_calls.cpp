#include "tools/memo/system_calls.hpp"

#include <linux/audit.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>

namespace canon::memo {
namespace {

using enum Action;

#if defined(__x86_64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t kArchitecture = 0;  // so every call is unknown, and nothing is stored
#endif

constexpr int kFchmodat2 = 452;
// Calls from here on are newer than this table, and may touch files.
constexpr int kFirstUnknown = 463;
constexpr std::int8_t kNone = SystemCall::kNone;
constexpr bool kKeepsLink = false;

// clang-format off
constexpr SystemCall kCalls[] = {
#if defined(__x86_64__) || defined(__aarch64__)
  {SYS_read, read_descriptor, 0}, {SYS_readv, read_descriptor, 0},
  {SYS_pread64, read_descriptor, 0}, {SYS_preadv, read_descriptor, 0},
  {SYS_preadv2, read_descriptor, 0}, {SYS_mmap, read_descriptor, 4, kNone, 3},
  {SYS_recvfrom, read_descriptor, 0}, {SYS_recvmsg, read_descriptor, 0},
  {SYS_write, write_descriptor, 0}, {SYS_writev, write_descriptor, 0},
  {SYS_pwrite64, write_descriptor, 0}, {SYS_pwritev, write_descriptor, 0},
  {SYS_pwritev2, write_descriptor, 0}, {SYS_ftruncate, write_descriptor, 0},
  {SYS_splice, read_descriptor, 0}, {SYS_splice, write_descriptor, 2},
  {SYS_tee, read_descriptor, 0}, {SYS_tee, write_descriptor, 1},
  {SYS_sendfile, read_descriptor, 1}, {SYS_sendfile, write_descriptor, 0},
  {SYS_copy_file_range, read_descriptor, 0}, {SYS_copy_file_range, write_descriptor, 2},
  {SYS_dup, copy_descriptor, 0}, {SYS_dup3, copy_descriptor, 0},
  {SYS_fcntl, copy_descriptor, 0, kNone, 1},
  {SYS_fstat, examine_descriptor, 0}, {SYS_ioctl, examine_descriptor, 0},

  {SYS_openat, open, 0, 1, 2}, {SYS_openat2, open_with_struct, 0, 1, 2},
  {SYS_newfstatat, look, 0, 1, 3}, {SYS_statx, look, 0, 1, 2},
  {SYS_faccessat, look, 0, 1}, {SYS_faccessat2, look, 0, 1, 3},
  {SYS_readlinkat, look, 0, 1, kNone, kKeepsLink},
  {SYS_chdir, look, kNone, 0}, {SYS_statfs, look, kNone, 0},
  {SYS_getxattr, look, kNone, 0}, {SYS_lgetxattr, look, kNone, 0, kNone, kKeepsLink},
  {SYS_listxattr, look, kNone, 0}, {SYS_llistxattr, look, kNone, 0, kNone, kKeepsLink},
  {SYS_inotify_add_watch, look, kNone, 1}, {SYS_fanotify_mark, look, 3, 4},
  {SYS_name_to_handle_at, look, 0, 1},
  {SYS_execve, run, kNone, 0}, {SYS_execveat, run, 0, 1, 4},
  {SYS_getdents64, list, 0},
  {SYS_truncate, modify, kNone, 0}, {SYS_utimensat, modify, 0, 1, 3},
  {SYS_fchmod, modify, 0}, {SYS_fchmodat, modify, 0, 1}, {kFchmodat2, modify, 0, 1, 3},
  {SYS_fchown, modify, 0}, {SYS_fchownat, modify, 0, 1, 4},
  {SYS_setxattr, set_attribute, kNone, 0}, {SYS_removexattr, set_attribute, kNone, 0},
  {SYS_lsetxattr, set_attribute, kNone, 0, kNone, kKeepsLink},
  {SYS_lremovexattr, set_attribute, kNone, 0, kNone, kKeepsLink},
  {SYS_fsetxattr, set_attribute, 0}, {SYS_fremovexattr, set_attribute, 0},
  {SYS_mkdirat, make_folder, 0, 1, kNone, kKeepsLink},
  {SYS_mknodat, make_name, 0, 1, kNone, kKeepsLink},
  {SYS_symlinkat, make_name, 1, 2, kNone, kKeepsLink},
  {SYS_unlinkat, remove, 0, 1, kNone, kKeepsLink},
  {SYS_renameat, rename, 0, 1, kNone, kKeepsLink}, {SYS_renameat2, rename, 0, 1, 4, kKeepsLink},
  {SYS_linkat, link, 0, 1, 4, kKeepsLink},

  {SYS_connect, connect}, {SYS_sendto, send_to}, {SYS_sendmsg, send_message},
  {SYS_sendmmsg, send_message}, {SYS_bind, bind}, {SYS_accept, accept}, {SYS_accept4, accept},
  {SYS_epoll_create1, start_epoll}, {SYS_io_uring_setup, start_io_uring}, {SYS_ptrace, debug},

  {SYS_mount, unknown}, {SYS_umount2, unknown}, {SYS_move_mount, unknown},
  {SYS_open_tree, unknown}, {SYS_fsopen, unknown}, {SYS_fspick, unknown},
  {SYS_mount_setattr, unknown}, {SYS_chroot, unknown}, {SYS_pivot_root, unknown},
  {SYS_setns, unknown}, {SYS_open_by_handle_at, unknown}, {SYS_pidfd_getfd, unknown},
  {SYS_swapon, unknown}, {SYS_swapoff, unknown},
  {SYS_acct, unknown}, {SYS_quotactl, unknown}, {SYS_mq_open, unknown}, {SYS_msgget, unknown},
#endif
#if defined(__x86_64__)
  {SYS_dup2, copy_descriptor, 0},
  {SYS_open, open, kNone, 0, 1}, {SYS_creat, create, kNone, 0},
  {SYS_stat, look, kNone, 0}, {SYS_lstat, look, kNone, 0, kNone, kKeepsLink},
  {SYS_access, look, kNone, 0}, {SYS_readlink, look, kNone, 0, kNone, kKeepsLink},
  {SYS_getdents, list, 0},
  {SYS_chmod, modify, kNone, 0}, {SYS_chown, modify, kNone, 0},
  {SYS_lchown, modify, kNone, 0, kNone, kKeepsLink},
  {SYS_utime, modify, kNone, 0}, {SYS_utimes, modify, kNone, 0}, {SYS_futimesat, modify, 0, 1},
  {SYS_mkdir, make_folder, kNone, 0, kNone, kKeepsLink},
  {SYS_mknod, make_name, kNone, 0, kNone, kKeepsLink},
  {SYS_symlink, make_name, kNone, 1, kNone, kKeepsLink},
  {SYS_unlink, remove, kNone, 0, kNone, kKeepsLink},
  {SYS_rmdir, remove, kNone, 0, kNone, kKeepsLink},
  {SYS_rename, rename, kNone, 0, kNone, kKeepsLink}, {SYS_link, link, kNone, 0, kNone, kKeepsLink},
  {SYS_uselib, unknown},
#endif
  {kFirstUnknown, unknown},
};
// clang-format on

sock_filter load(std::size_t offset) {
  return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)};
}

// Its low half, which is all of an int.
sock_filter load_argument(int index) { return load(offsetof(seccomp_data, args) + 8UL * index); }

sock_filter skip_unless(std::uint32_t value, std::size_t count, int test = BPF_JEQ) {
  return {static_cast<std::uint16_t>(BPF_JMP | test), 0, static_cast<std::uint8_t>(count), value};
}

sock_filter verdict(std::uint32_t value) { return {BPF_RET | BPF_K, 0, 0, value}; }

}  // namespace

std::span<const SystemCall> describe(const seccomp_data& call) {
  const auto is_other = [&](const SystemCall& row) { return row.number != call.nr; };
  const auto* const first = std::ranges::find_if_not(kCalls, is_other);
  if (call.arch != kArchitecture || first == std::end(kCalls)) return std::span(kCalls).last(1);
  return {first, std::find_if(first, std::end(kCalls), is_other)};
}

std::vector<sock_filter> make_filter(std::span<const int> inherited) {
  const sock_filter report = verdict(SECCOMP_RET_USER_NOTIF);
  const sock_filter allow = verdict(SECCOMP_RET_ALLOW);
  const sock_filter load_number = load(offsetof(seccomp_data, nr));
  std::vector<sock_filter> filter{load(offsetof(seccomp_data, arch)),
                                  {BPF_JMP | BPF_JEQ, 1, 0, kArchitecture},
                                  report,
                                  load_number,
                                  skip_unless(kFirstUnknown, 1, BPF_JGE),
                                  report};
  const auto add = [&](int number, const std::vector<sock_filter>& steps) {
    filter.push_back(skip_unless(number, steps.size()));
    filter.append_range(steps);
  };
  for (const SystemCall& call : kCalls) {
    if (call.action <= examine_descriptor) {
      std::vector<sock_filter> steps{load_argument(call.descriptor)};
      if (call.action != write_descriptor) steps.insert(steps.end(), {skip_unless(0, 1), report});
      for (const int number : call.action == examine_descriptor ? inherited.first(0) : inherited) {
        steps.insert(steps.end(), {skip_unless(number, 1), report});
      }
      steps.push_back(load_number);
      if (steps.size() > 2) add(call.number, steps);
    } else if (call.action == send_to || call.action == send_message) {
      const std::uint32_t harmless = call.action == send_to ? 0 : kFilterCookie;  // no address
      add(call.number, {load_argument(5), skip_unless(harmless, 1), allow, report});
    } else {
      add(call.number, {report});
    }
  }
  add(SYS_prctl,
      {load_argument(0), skip_unless(kFilterCookie, 1), verdict(SECCOMP_RET_ERRNO | EALREADY)});
  filter.push_back(allow);
  return filter;
}

}  // namespace canon::memo
