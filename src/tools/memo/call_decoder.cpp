#include "tools/memo/call_decoder.hpp"

#include <arpa/inet.h>
#include <elf.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <ranges>

#include "tools/common/error.hpp"
#include "tools/common/read.hpp"

namespace canon::memo {
namespace {

using Use = StandardInput::Use;

// The program that the kernel loads to run this one, if any.
std::string interpreter_of(const std::string& path) {
  const os::Descriptor file = os::open_regular(path);
  const auto read_text = [&](std::uint64_t offset, std::size_t size) {
    std::string text(size, '\0');
    os::read_at(file, offset, text);
    return text;
  };
  const auto read_into = [&](std::uint64_t offset, auto& header) {
    std::memcpy(&header, read_text(offset, sizeof header).data(), sizeof header);
  };
  if (const std::string line = read_text(0, 256); line.starts_with("#!")) {
    const std::size_t start = std::min(line.find_first_not_of(" \t", 2), line.size());
    return line.substr(start, std::strcspn(&line[start], " \t\n"));
  }
  Elf64_Ehdr elf;
  read_into(0, elf);
  if (std::memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0) return {};
  for (std::size_t i = 0; elf.e_ident[EI_CLASS] == ELFCLASS64 && i < elf.e_phnum; ++i) {
    Elf64_Phdr segment;
    read_into(elf.e_phoff + i * sizeof segment, segment);
    if (segment.p_type != PT_INTERP) continue;
    const std::string name = read_text(segment.p_offset, PATH_MAX);
    return name.substr(0, name.find('\0'));
  }
  return {};
}

std::string show_address(const sockaddr_storage& address) {
  const auto& four = reinterpret_cast<const sockaddr_in&>(address);
  const auto& six = reinterpret_cast<const sockaddr_in6&>(address);
  char text[INET6_ADDRSTRLEN] = "an address";
  ::inet_ntop(
      address.ss_family,
      address.ss_family == AF_INET ? static_cast<const void*>(&four.sin_addr) : &six.sin6_addr,
      text, sizeof text);
  return std::format("{} port {}", text, ntohs(four.sin_port));
}

}  // namespace

CallDecoder::CallDecoder(const Job& job, AccessLog& log, const os::Descriptor& standard_input)
    : job_(job), log_(log), standard_input_(os::facts_of(standard_input).stamp) {
  for (const int number : inherited_descriptors()) {
    inherited_[number] = os::look_through(std::format("/proc/self/fd/{}", number)).value().stamp;
  }
  caller_.on_descriptor = [this](const std::string& path) {
    use_descriptor(path, Action::read_descriptor);
  };
}

Tracer::Reply CallDecoder::decode(const seccomp_notif& notification) noexcept {
  caller_.thread = static_cast<pid_t>(notification.pid);
  call_ = notification.data;
  reply_ = Tracer::Reply::proceed;
  try {
    for (const SystemCall& call : describe(call_)) {
      if (call.action == Action::debug) reply_ = Tracer::Reply::make_way_for_debugger;
      // After a refusal the tracer must still hear of an open that may wait.
      if (!refusal || (call.action == Action::open && (flags_of(call) & O_NONBLOCK) == 0)) {
        record(call);
      }
    }
  } catch (const NotCacheable& reason) {
    if (!refusal) refusal = reason.what();
  } catch (const std::exception& failure) {
    if (!refusal) refusal = std::format("the command cannot be traced in full: {}", failure.what());
  }
  return reply_;
}

void CallDecoder::record(const SystemCall& call) {
  const std::uint64_t flags = flags_of(call);
  switch (call.action) {
    case Action::read_descriptor:
    case Action::write_descriptor:
    case Action::copy_descriptor:
    case Action::examine_descriptor: {
      const bool harmless = call.action == Action::copy_descriptor
                                ? flags != F_DUPFD && flags != F_DUPFD_CLOEXEC
                                : (flags & MAP_ANONYMOUS) != 0;
      const int number = static_cast<int>(argument(call.descriptor));
      if (!harmless) use_descriptor(in_proc(std::format("fd/{}", number)), call.action);
      return;
    }
    case Action::connect:
    case Action::bind: return use_address(argument(1), argument(2), call.action == Action::bind);
    case Action::send_to: return use_address(argument(4), argument(5), false);
    case Action::send_message:
      if (msghdr message{}; read_memory(argument(1), &message, sizeof message)) {
        use_address(std::bit_cast<std::uintptr_t>(message.msg_name), message.msg_namelen, false);
      }
      return;
    case Action::accept: return use_network("accepted a connection");
    case Action::start_epoll: epoll_users_.insert(caller_.thread); return;
    case Action::start_io_uring:
      if (!is_ring_of_libuv()) {
        throw NotCacheable("the command uses io_uring, which cannot be traced; turn that off");
      }
      reply_ = Tracer::Reply::unsupported;
      return;
    case Action::debug:
      throw NotCacheable("the command uses ptrace, as debuggers and LeakSanitizer do");
    case Action::unknown:
      throw NotCacheable(std::format(
          "the command made system call {}, whose effect on files cannot be traced", call_.nr));
    case Action::open:
    case Action::open_with_struct:
    case Action::create: {
      const bool creates_anew = (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0;
      Node* const node = node_of(call, 0, (flags & O_NOFOLLOW) == 0 && !creates_anew);
      if (node != nullptr) open(*node, flags);
      return;
    }
    default: {
      const bool follow = call.action == Action::link
                              ? (flags & AT_SYMLINK_FOLLOW) != 0
                              : call.follows && (flags & AT_SYMLINK_NOFOLLOW) == 0;
      if (Node* const node = node_of(call, 0, follow)) record_path_call(call, *node);
    }
  }
}

void CallDecoder::record_path_call(const SystemCall& call, Node& node) {
  switch (call.action) {
    case Action::run: return run(node, 0);
    case Action::list: return log_.list(node, [this] { return kind_of_look(); });
    case Action::set_attribute:
      // cp and install set the mode by way of an ACL.
      if (!read_string(argument(1)).value_or("").starts_with("system.posix_acl_")) {
        throw NotCacheable("the command sets extended attributes, which cannot be restored");
      }
      [[fallthrough]];
    case Action::modify:
      if (node.before.state.kind != Kind::folder) log_.read(node);
      return log_.write(node, true);
    case Action::make_name: look(node); return log_.write(node);
    case Action::make_folder: {
      const Kind before = node.before.state.kind;
      const bool fails = !node.written() && before != Kind::absent && before != Kind::folder;
      return fails ? log_.look(node, [] { return Look::decisive; }) : log_.write(node);
    }
    case Action::remove:
      log_.look(node, [] { return Look::before_writing; });
      if (node.before.state.kind == Kind::folder) log_.list(node, [] { return Look::none; });
      return log_.write(node);
    case Action::rename:
    case Action::link: {
      Node* const to = node_of(call, call.descriptor == SystemCall::kNone ? 1 : 2, false);
      if (to == nullptr) return;
      if (call.action == Action::link || (flags_of(call) & RENAME_NOREPLACE) != 0) look(*to);
      if (call.action == Action::rename) {
        if ((flags_of(call) & RENAME_EXCHANGE) != 0) log_.move(*to, node);
        return log_.move(node, *to);
      }
      log_.read(node);
      log_.relink(node);
      return log_.write(*to);
    }
    default: return look(node);
  }
}

void CallDecoder::open(Node& node, std::uint64_t flags) {
  const auto has = [&](std::uint64_t flag) { return (flags & flag) == flag; };
  if (has(O_PATH) || has(O_DIRECTORY)) return look(node);
  const bool is_fixed = !node.written() && node.zone != Zone::ignored;
  const os::FileType type = is_fixed ? node.before.facts.type : look_at(node.path).facts.type;
  if (type == os::FileType::pipe) reply_ = Tracer::Reply::proceed_and_wait;
  if (type == os::FileType::folder) return look(node);
  if (is_fixed && node.before.state.kind == Kind::special && node.before.facts.links != 0) {
    throw NotCacheable(std::format("the command opened {}, a pipe or device; give it a file",
                                   job_.shown(node.path)));
  }
  // bash opens it without waiting, only to see whether there is one.
  if (node.path == "/dev/tty" && !has(O_NONBLOCK) && ::tcgetpgrp(STDIN_FILENO) != -1) {
    throw NotCacheable("the command opened the terminal; run it without prompts");
  }
  if (has(O_CREAT | O_EXCL)) {
    look(node);
    // On a name that is taken it fails.
    if (node.written() || node.before.state.kind == Kind::absent) log_.write(node);
    return;
  }
  if (has(O_TRUNC)) {
    if (!has(O_CREAT)) look(node);
  } else if (has(O_CREAT) && !node.written() && node.before.state.kind == Kind::absent) {
    node.opened_or_created = true;
  } else {
    log_.read(node);
  }
  if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) log_.write(node, true);
}

void CallDecoder::run(Node& program, int depth) {
  constexpr int kMostInterpreters = 5;
  log_.read(program);
  const os::Facts facts = look_at(program.path).facts;
  if (facts.type != os::FileType::file || depth > kMostInterpreters) return;
  if ((facts.mode & S_ISUID) != 0 && facts.owner != ::geteuid()) {
    throw NotCacheable(program.path + " is set-user-ID, which has no effect while it is traced");
  }
  if (program.written() || !interpreters_.contains(&program)) {
    interpreters_[&program] = interpreter_of(program.path);
  }
  const std::string path = interpreters_[&program];
  if (Node* const next = path.empty() ? nullptr : resolve(AT_FDCWD, path, true)) {
    run(*next, depth + 1);
  }
}

// These tools look at a file only to learn whether, or how, to write it anew.
Look CallDecoder::kind_of_look() const {
  constexpr std::array<std::string_view, 14> kBuilders{
      "make",    "gmake", "ninja",    "mkdir", "as",  "ld",  "ld.bfd",
      "ld.gold", "lld",   "collect2", "gcc",   "g++", "cc1", "cc1plus"};
  char path[PATH_MAX];
  const ssize_t size = ::readlink(in_proc("exe").c_str(), path, sizeof path);
  std::string_view name = name_of({path, static_cast<std::size_t>(std::max<ssize_t>(size, 0))});
  // "x86_64-linux-gnu-gcc-12" is gcc.
  if (const std::size_t end = name.find_last_not_of(".0123456789");
      end < name.size() && name[end] == '-') {
    name = name.substr(0, end);
  }
  name.remove_prefix(name.rfind('-') + 1);
  if (name == "cp" || name == "install" || name == "mv") {
    const bool spares = has_option("binuC", {"--b", "--com", "--i", "--no-c", "--u"});
    return spares ? Look::decisive : Look::before_writing_file;
  }
  if (name == "rm") return has_option("f", {"--f"}) ? Look::before_writing : Look::decisive;
  return std::ranges::contains(kBuilders, name) ? Look::before_writing : Look::decisive;
}

// Whether the caller was given one of those short options, or a long one that starts so.
bool CallDecoder::has_option(std::string_view letters,
                             std::initializer_list<std::string_view> prefixes) const {
  const os::Block words = os::read_file(in_proc("cmdline"));
  return std::ranges::any_of(std::views::split(words.view(), '\0'), [&](const auto& range) {
    const std::string_view word(range);
    if (!word.starts_with("--"))
      return word.starts_with('-') && word.find_first_of(letters) != word.npos;
    return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
  });
}

void CallDecoder::look(Node& node) {
  log_.look(node, [this] { return kind_of_look(); });
}

void CallDecoder::use_descriptor(const std::string& path, Action action) {
  const std::optional<os::Facts> facts = os::look_through(path);
  if (!facts) return;
  if (facts->stamp.same_file(standard_input_)) {
    const Use use = action == Action::read_descriptor ? Use::read : Use::examined;
    standard_input_use = std::max(standard_input_use, use);
    return;
  }
  for (const auto& [number, stamp] : inherited_) {
    if (action == Action::examine_descriptor || !facts->stamp.same_file(stamp)) continue;
    throw NotCacheable(std::format(
        "the command used descriptor {}, which it inherited; give it a file by name", number));
  }
}

void CallDecoder::use_network(std::string_view what) const {
  if (job_.options.allow_network) return;
  throw NotCacheable(std::format(
      "the command {}; add --allow-network if its result does not depend on that", what));
}

void CallDecoder::use_address(std::uint64_t address, std::uint64_t size, bool binds) {
  sockaddr_storage peer{};
  size = std::min<std::size_t>(static_cast<socklen_t>(size), sizeof peer - 1);
  if (address == 0 || !read_memory(address, &peer, size)) return;
  if (peer.ss_family == AF_UNSPEC || peer.ss_family == AF_NETLINK) return;
  if (peer.ss_family != AF_UNIX) {
    // getaddrinfo connects to port 0 to sort addresses, and sends nothing.
    const bool is_probe = (peer.ss_family == AF_INET || peer.ss_family == AF_INET6) &&
                          reinterpret_cast<const sockaddr_in&>(peer).sin_port == 0;
    if (!binds && !is_probe) use_network("connected to " + show_address(peer));
    return;
  }
  const char* const name = reinterpret_cast<const sockaddr_un&>(peer).sun_path;
  if (name[0] == '\0') {
    if (binds) bound_names_.insert(name + 1);
    if (!bound_names_.contains(name + 1)) use_network(std::format("talked to @{}", name + 1));
  } else if (Node* const node = resolve(AT_FDCWD, name, !binds)) {
    if (binds) log_.write(*node);
    if (node->written() || within(node->path, "/run/nscd") ||
        within(node->path, "/run/systemd/userdb") || !os::look_at(node->path)) {
      return;
    }
    use_network("talked to the daemon at " + node->path);
  }
}

// libuv, and so Node.js and CMake, batches the changes to each epoll through such a ring, and does
// the same without one.
bool CallDecoder::is_ring_of_libuv() const {
  constexpr std::uint32_t kEntries = 256;
  constexpr std::uint32_t kNoSqArray = 1U << 16;
  io_uring_params parameters{};
  return epoll_users_.contains(caller_.thread) && argument(0) == kEntries &&
         read_memory(argument(1), &parameters, sizeof parameters) &&
         (parameters.flags & ~kNoSqArray) == 0;
}

std::uint64_t CallDecoder::flags_of(const SystemCall& call) const {
  if (call.action == Action::create) return O_WRONLY | O_CREAT | O_TRUNC;
  if (call.flags == SystemCall::kNone) return 0;
  if (call.action != Action::open_with_struct) return argument(call.flags) & UINT32_MAX;
  open_how how{};
  read_memory(argument(call.flags), &how, sizeof how);
  if ((how.resolve & RESOLVE_IN_ROOT) == 0) return how.flags;
  throw NotCacheable("the command opens files below a root of its own, which cannot be traced");
}

Node* CallDecoder::node_of(const SystemCall& call, int shift, bool follow) {
  const bool has_path = call.path != SystemCall::kNone && argument(call.path + shift) != 0;
  const auto path = has_path ? read_string(argument(call.path + shift)) : "";
  if (!path) return nullptr;
  const int descriptor = call.descriptor == SystemCall::kNone
                             ? AT_FDCWD
                             : static_cast<int>(argument(call.descriptor + shift));
  if (!path->empty()) return resolve(descriptor, *path, follow);
  if (descriptor == AT_FDCWD) return nullptr;
  if (call.action != Action::look) return resolve(descriptor, "", false);
  // An fstat tells nothing that the open did not.
  if (descriptor == STDIN_FILENO) use_descriptor(in_proc("fd/0"), Action::examine_descriptor);
  return nullptr;
}

Node* CallDecoder::resolve(int descriptor, std::string_view path, bool follow) {
  if (path.starts_with('/')) return &log_.resolve(caller_, log_.at("/"), path, follow);
  const std::string link =
      in_proc(descriptor == AT_FDCWD ? "cwd" : std::format("fd/{}", descriptor));
  char buffer[PATH_MAX];
  const ssize_t size = ::readlink(link.c_str(), buffer, sizeof buffer);
  if (size < 0 && errno != ENOENT && errno != ESRCH) os::fail(link);
  if (size <= 0 || buffer[0] != '/') return nullptr;
  const std::string_view base(buffer, size);
  if (base.ends_with(" (deleted)") && !os::look_at(std::string(base))) return nullptr;
  return &log_.resolve(caller_, log_.at(base), path, follow);
}

bool CallDecoder::read_memory(std::uint64_t address, void* into, std::size_t size) const {
  const iovec local{into, size};
  const iovec remote{std::bit_cast<void*>(static_cast<std::uintptr_t>(address)), size};
  const ssize_t count = ::process_vm_readv(caller_.thread, &local, 1, &remote, 1, 0);
  if (count < 0 && errno != EFAULT && errno != ESRCH)
    os::fail("the memory of one of its processes");
  return std::cmp_equal(count, size);
}

std::optional<std::string> CallDecoder::read_string(std::uint64_t address) const {
  constexpr std::size_t kPage = 4096;  // the next one may not be mapped
  for (std::string text; text.size() < PATH_MAX;) {
    char piece[256];
    const std::size_t size = std::min(sizeof piece, kPage - (address + text.size()) % kPage);
    if (!read_memory(address + text.size(), piece, size)) break;
    const std::size_t length = ::strnlen(piece, size);
    text.append(piece, length);
    if (length < size) return text;
  }
  return std::nullopt;
}

std::string CallDecoder::in_proc(std::string_view name) const {
  return std::format("/proc/{}/{}", caller_.thread, name);
}

}  // namespace canon::memo
