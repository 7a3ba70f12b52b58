// The system calls that can touch a file or reach another process, and the seccomp filter that
// reports them.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <cstdint>
#include <span>
#include <vector>

namespace canon::memo {

enum class Action : std::uint8_t {
  // Reported only for a descriptor that the command inherited.
  read_descriptor,
  write_descriptor,
  copy_descriptor,
  examine_descriptor,

  open,
  open_with_struct,
  create,
  look,
  run,
  list,
  modify,
  set_attribute,
  make_folder,
  make_name,
  remove,
  rename,
  link,

  connect,
  send_to,
  send_message,
  bind,
  accept,

  start_epoll,
  start_io_uring,
  debug,
  unknown,
};

struct SystemCall {
  static constexpr std::int8_t kNone = -1;

  int number;
  Action action;
  // Which arguments hold these. For rename and link, a second descriptor and path follow the first.
  std::int8_t descriptor = kNone;
  std::int8_t path = kNone;
  std::int8_t flags = kNone;
  bool follows = true;  // a final link, unless the flags say otherwise
};

// The rows for a reported call: one for each descriptor that it uses, and at least one.
std::span<const SystemCall> describe(const seccomp_data& call);

// `inherited` are the descriptors besides the standard streams.
std::vector<sock_filter> make_filter(std::span<const int> inherited);

// As its last argument this lets a sendmsg pass, and as its first it makes prctl fail with
// EALREADY. That is how the launcher hands over, and how a nested bxm-memo finds out.
inline constexpr std::uint32_t kFilterCookie = 0x62786d32;

}  // namespace canon::memo
