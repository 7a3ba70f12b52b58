#include "tools/common/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <utility>

#include "tools/common/error.hpp"
#include "tools/common/interrupts.hpp"

namespace canon::os {
namespace {

// The line carries ints. The guard sends the errno of the start, and later the wait status. It
// receives signals to pass on, or kRelease; the end of the line tells it to kill.
constexpr int kRelease = -1;

void tell(int line, int message) noexcept {
  retry([&] { return ::send(line, &message, sizeof message, MSG_NOSIGNAL); });
}

std::optional<int> hear(int line) noexcept {
  int message = 0;
  if (retry([&] { return ::recv(line, &message, sizeof message, 0); }) <= 0) return std::nullopt;
  return message;
}

// All that posix_spawn needs, made before the fork, after which nothing may be allocated.
class Spawner {
 public:
  explicit Spawner(const Launch& launch)
      : program_(launch.program.empty() ? launch.arguments.at(0) : launch.program),
        names_group_(launch.own_group || ::getpgrp() != 0) {
    for (const std::string& argument : launch.arguments) {
      arguments_.push_back(const_cast<char*>(argument.c_str()));
    }
    arguments_.push_back(nullptr);

    ::posix_spawn_file_actions_init(&actions_);
    ::posix_spawn_file_actions_adddup2(&actions_, launch.input, STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions_, launch.output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions_, launch.error, STDERR_FILENO);
    if (launch.held >= 0) ::posix_spawn_file_actions_adddup2(&actions_, launch.held, launch.held);

    sigset_t signals;
    sigemptyset(&signals);
    ::posix_spawnattr_init(&attributes_);
    ::posix_spawnattr_setsigmask(&attributes_, &signals);
    sigaddset(&signals, SIGPIPE);  // the tools ignore these two; programs do not expect that
    sigaddset(&signals, SIGXFSZ);
    ::posix_spawnattr_setsigdefault(&attributes_, &signals);
    ::posix_spawnattr_setpgroup(&attributes_, launch.own_group ? 0 : ::getpgrp());
    ::posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                 (names_group_ ? POSIX_SPAWN_SETPGROUP : 0));
  }
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner() {
    ::posix_spawn_file_actions_destroy(&actions_);
    ::posix_spawnattr_destroy(&attributes_);
  }

  [[nodiscard]] const std::string& program() const noexcept { return program_; }

  // Returns an errno, or 0. The caller leaves its process group, so that killing the group spares
  // it, and does so before the program can run unless the program has to inherit the group.
  int spawn(pid_t& pid) const noexcept {
    if (names_group_) ::setpgid(0, 0);
    const int failure =
        ::posix_spawnp(&pid, program_.c_str(), &actions_, &attributes_, arguments_.data(), environ);
    if (!names_group_) ::setpgid(0, 0);
    return failure;
  }

 private:
  std::string program_;
  bool names_group_;  // a group that began outside our PID namespace has no number here
  std::vector<char*> arguments_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

// The guard never calls exec, so it would otherwise keep the pipes of other threads open.
void close_all_but(int line, int held) noexcept {
  const int low = held < 0 ? line : std::min(line, held);
  const int high = std::max(line, held);
  if (low > 0) ::close_range(0, low - 1, 0);
  if (high > low + 1) ::close_range(low + 1, high - 1, 0);
  ::close_range(high + 1, ~0U, 0);
}

void kill_children() noexcept {
  const int folder = ::open("/proc", O_RDONLY | O_DIRECTORY);
  alignas(dirent64) char buffer[8192];
  for (ssize_t size = 0; (size = ::getdents64(folder, buffer, sizeof buffer)) > 0;) {
    for (const char* at = buffer; at < buffer + size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(at);
      at += entry->d_reclen;
      const auto pid = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
      siginfo_t ignored;
      // waitid accepts only our own children, whose numbers stay theirs until we reap them.
      if (pid > 0 && ::waitid(P_PID, pid, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0) {
        ::kill(pid, SIGKILL);
      }
    }
  }
  ::close(folder);
}

// Each death hands the next generation to the guard.
void kill_descendants() noexcept {
  for (pid_t reaped = 0; (reaped = ::waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0) continue;
    kill_children();
    ::poll(nullptr, 0, 1);
  }
}

// Runs in a fork of a threaded process, with every signal blocked.
[[noreturn]] void guard(const Spawner& spawner, int line, int held) noexcept {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_NAME, "bxm-guard");  // so that killing the tool by name spares its guard
  std::signal(SIGCHLD, SIG_DFL);
  pid_t program = 0;
  const int failure = spawner.spawn(program);
  close_all_but(line, held);
  tell(line, failure);
  if (failure != 0) ::_exit(0);

  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  pollfd watched[] = {{line, POLLIN, 0}, {::signalfd(-1, &child_ended, SFD_NONBLOCK), POLLIN, 0}};
  while (retry([&] { return ::poll(watched, 2, -1); }) > 0) {
    signalfd_siginfo ignored;
    retry([&] { return ::read(watched[1].fd, &ignored, sizeof ignored); });
    int status = 0;
    for (pid_t reaped = 0; (reaped = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (reaped != program) continue;
      program = 0;
      tell(line, status);
    }
    if (watched[0].revents == 0) continue;
    const std::optional<int> order = hear(line);
    if (!order) break;
    if (*order == kRelease) ::_exit(0);
    if (program != 0) ::kill(program, *order);
  }
  if (program != 0) ::kill(program, SIGKILL);
  kill_descendants();
  ::_exit(0);
}

}  // namespace

Pipe Pipe::open(const std::string& name) {
  int ends[2];
  must(name, [&] { return ::pipe2(ends, O_CLOEXEC); });
  return {{ends[0], name}, {ends[1], name}};
}

void set_nonblocking(const Descriptor& file) {
  const int flags = must(file.name(), [&] { return ::fcntl(file.number(), F_GETFL); });
  must(file.name(), [&] { return ::fcntl(file.number(), F_SETFL, flags | O_NONBLOCK); });
}

Child::Child(const Launch& launch) {
  const Spawner spawner(launch);
  const std::string& name = spawner.program();
  int ends[2];
  must(name, [&] { return ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends); });
  line_ = Descriptor(ends[0], name);
  Descriptor far_end(ends[1], name);

  int fork_failure = 0;
  {
    const HeldSignals held;
    guard_ = ::fork();
    if (guard_ == 0) guard(spawner, far_end.number(), launch.held);
    fork_failure = errno;
  }
  far_end.close();

  const int failure = guard_ < 0 ? fork_failure : hear(line_.number()).value_or(ECHILD);
  if (failure == 0) return;
  kill_all();
  fail(name, failure);
}

Ending Child::wait() {
  const std::optional<int> status = hear(line_.number());
  if (!status) fail(line_.name() + " lost its guard", ECHILD);
  if (WIFSIGNALED(*status)) return {128 + WTERMSIG(*status), WTERMSIG(*status)};
  return {WEXITSTATUS(*status), 0};
}

void Child::signal(int number) const noexcept { tell(line_.number(), number); }

void Child::kill_all() noexcept {
  if (guard_ < 0) return;
  ::shutdown(line_.number(), SHUT_WR);
  const pid_t pid = std::exchange(guard_, -1);
  retry([&] { return ::waitpid(pid, nullptr, 0); });
}

void Child::release() noexcept {
  tell(line_.number(), kRelease);
  kill_all();  // by now there is only the guard to wait for
}

}  // namespace canon::os
