#include "tools/memo/tracer.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <future>

#include "tools/common/error.hpp"
#include "tools/common/files.hpp"
#include "tools/common/host.hpp"
#include "tools/common/interrupts.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

constexpr int kStopSignal = SIGURG;         // which does nothing by default
constexpr std::size_t kMostAnswerers = 8;   // they take turns at the handler
constexpr std::size_t kMostInherited = 64;  // a filter is limited in length

// What the launcher sends, along with the listener if it has one.
struct LaunchReport {
  LaunchReport() = default;
  LaunchReport(const LaunchReport&) = delete;

  struct {
    pid_t process = 0;
    int failure = 0;  // an errno
  } body;
  iovec span{&body, sizeof body};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
  msghdr message{nullptr, 0, &span, 1, control, sizeof control, 0};
};

// Returns the listener, or -1.
int install_filter() {
  const std::vector<int> inherited = inherited_descriptors();
  errno = EMFILE;
  if (inherited.size() > kMostInherited) return -1;
  std::vector<sock_filter> filter = make_filter(inherited);
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  const auto install = [&] {
    return static_cast<int>(
        ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                  SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program));
  };
  const int listener = install();
  if (listener >= 0 || errno != EACCES) return listener;
  // An ordinary user must first give up set-user-ID programs.
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return install();
}

}  // namespace

std::vector<int> inherited_descriptors() {
  std::vector<int> numbers;
  for (const os::Listed& entry : os::list_folder("/proc/self/fd")) {
    const int number = std::stoi(entry.name);
    if (number > STDERR_FILENO && ::fcntl(number, F_GETFD) == 0) numbers.push_back(number);
  }
  return numbers;
}

bool is_traced() { return ::prctl(kFilterCookie, 0, 0, 0, 0) == -1 && errno == EALREADY; }

void exec_command(const std::vector<std::string>& command) {
  const std::optional<std::string> program = os::find_program(command[0]);
  if (!program) throw Failure("the program " + command[0] + " was not found in PATH");
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(),
                         [](auto& s) { return const_cast<char*>(s.data()); });
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  ::execv(program->c_str(), words.data());
  const int number = errno;
  const char* const hint = number == ENOEXEC  ? "; a script needs a #! line"
                           : number == EACCES ? "; it is not executable"
                           : number == ENOENT && os::look_through(*program)
                               ? "; its #! line names no program, or has a Windows line end"
                               : "";
  throw Failure(std::format("cannot run {}: {}{}", *program, std::strerror(number), hint));
}

// The words are our name, the socket to Memo, the descriptor that only the guard needs, and the
// command.
int launch(char** words) {
  cli::set_program_name("bxm-memo");
  try {
    const int line = std::stoi(words[1]);
    ::fcntl(line, F_SETFD, FD_CLOEXEC);
    ::close(std::stoi(words[2]));
    LaunchReport report;
    const int listener = install_filter();
    report.body = {::getpid(), listener < 0 ? errno : 0};
    cmsghdr* const rights = CMSG_FIRSTHDR(&report.message);
    rights->cmsg_len = CMSG_LEN(sizeof listener);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &listener, sizeof listener);
    if (listener < 0) report.message.msg_controllen = 0;
    ::syscall(SYS_sendmsg, line, &report.message, 0, 0, 0, kFilterCookie);
    char nothing = 0;
    os::retry([&] { return ::read(line, &nothing, 1); });  // until Memo is ready and hangs up

    std::vector<std::string> command;
    for (char** word = words + 3; *word != nullptr; ++word) command.emplace_back(*word);
    exec_command(command);
  } catch (const std::exception& failure) {
    say(failure.what());
    ::_exit(kOwnFailure);
  }
}

Tracer::Tracer(os::Launch command, Handler handler)
    : handler_(std::move(handler)), stop_watching_(os::Pipe::open("the tracer")) {
  int ends[2];
  os::must("the tracer", [&] { return ::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends); });
  const os::Descriptor line(ends[0], "the tracer");
  os::Descriptor far_end(ends[1], "the tracer");
  ::fcntl(line.number(), F_SETFD, FD_CLOEXEC);
  command.program = "/proc/self/exe";
  command.arguments.insert(
      command.arguments.begin(),
      {std::string(kLauncherName), std::to_string(ends[1]), std::to_string(command.held)});
  child_.emplace(command);
  far_end.close();

  LaunchReport report;
  os::must("the tracer",
           [&] { return ::recvmsg(line.number(), &report.message, MSG_CMSG_CLOEXEC); });
  const cmsghdr* const rights = CMSG_FIRSTHDR(&report.message);
  if (rights == nullptr) {
    failure_ = std::format("seccomp: {}", std::strerror(report.body.failure));
    return;
  }
  int listener = -1;
  std::memcpy(&listener, CMSG_DATA(rights), sizeof listener);
  listener_ = os::Descriptor(listener, "the tracer");

  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  ::pthread_sigmask(SIG_BLOCK, &child_signal, nullptr);
  const auto open = [&] { return ::signalfd(-1, &child_signal, SFD_CLOEXEC | SFD_NONBLOCK); };
  child_signals_ = os::Descriptor(os::must("signalfd", open), "signalfd");

  const os::HeldSignals held;  // which the threads inherit
  std::promise<int> seized;
  std::future<int> outcome = seized.get_future();
  watcher_ = std::thread([this, process = report.body.process, seized = std::move(seized)] mutable {
    watcher_id_ = ::gettid();
    const long options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
    seized.set_value(::ptrace(PTRACE_SEIZE, process, nullptr, options) == 0 ? 0 : errno);
    watch_signals();
  });
  if (const int number = outcome.get()) failure_ = std::format("ptrace: {}", std::strerror(number));
  const struct sigaction interrupt{{[](int) {}}, {}, 0, nullptr};
  ::sigaction(kStopSignal, &interrupt, nullptr);
  // One for each core. The kernel's own hand-over, SYNC_WAKE_UP, gathers a parallel build on one.
  cpu_set_t cores;
  os::must("the tracer", [&] { return ::sched_getaffinity(0, sizeof cores, &cores); });
  for (int core = 0; core < CPU_SETSIZE && answerers_.size() < kMostAnswerers; ++core) {
    if (!CPU_ISSET(core, &cores)) continue;
    answerers_.emplace_back([this, core] { answer_until_stopped(core); });
    ++answering_;
  }
}

// It waits in the ioctl, where a call wakes one thread; poll would wake them all.
void Tracer::answer_until_stopped(int core) {
  cpu_set_t own{};
  CPU_SET(core, &own);
  ::sched_setaffinity(0, sizeof own, &own);
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, kStopSignal);
  ::pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
  while (!is_stopping_ && (answer_call() || !os::has_hung_up(listener_))) {
  }
  --answering_;
}

bool Tracer::answer_call() {
  seccomp_notif call{};
  if (::ioctl(listener_.number(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return false;
  std::unique_lock handling(handling_);
  const Reply reply = handler_(call);
  if (reply == Reply::make_way_for_debugger) stop_watching_signals();
  {
    const std::lock_guard lock(mutex_);
    waiting_.erase(static_cast<pid_t>(call.pid));
    if (reply == Reply::proceed_and_wait) waiting_.insert(static_cast<pid_t>(call.pid));
  }
  handling.unlock();
  seccomp_notif_resp response{call.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  if (reply == Reply::unsupported) response = {call.id, 0, -ENOSYS, 0};
  os::retry([&] { return ::ioctl(listener_.number(), SECCOMP_IOCTL_NOTIF_SEND, &response); });
  return true;
}

void Tracer::let_calls_pass() {
  handler_ = [](const seccomp_notif&) { return Reply::proceed; };
  pollfd watched{listener_.number(), POLLIN, 0};
  while (listener_ && os::retry([&] { return ::poll(&watched, 1, os::kForever); }) > 0 &&
         (watched.revents & POLLHUP) == 0) {
    answer_call();
  }
}

void Tracer::watch_signals() {
  pollfd watched[] = {{child_signals_.number(), POLLIN, 0},
                      {stop_watching_.read_end.number(), POLLIN, 0}};
  while (os::retry([&] { return ::poll(watched, 2, os::kForever); }) > 0 &&
         watched[1].revents == 0) {
    signalfd_siginfo ignored;
    os::retry([&] { return ::read(child_signals_.number(), &ignored, sizeof ignored); });
    int status = 0;
    for (pid_t thread = 0; (thread = ::waitpid(-1, &status, WNOHANG | __WALL | __WNOTHREAD)) > 0;) {
      if (!WIFSTOPPED(status)) continue;
      const int event = status >> 16;
      const long signal = WSTOPSIG(status);
      if (event == 0) restart_interrupted_call(thread);
      const bool job_is_stopped = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
      ::ptrace(job_is_stopped ? PTRACE_LISTEN : PTRACE_CONT, thread, nullptr,
               event == 0 ? signal : 0);
    }
  }
}

// The thread is about to get a signal. Only x86-64 lets a tracer say what becomes of its call.
void Tracer::restart_interrupted_call([[maybe_unused]] pid_t thread) {
#if defined(__x86_64__)
  constexpr unsigned long long kRestartIfHandlerAllows = -512;  // ERESTARTSYS
  constexpr unsigned long long kRestartAlways = -513;           // ERESTARTNOINTR
  user_regs_struct registers{};
  ::ptrace(PTRACE_GETREGS, thread, nullptr, &registers);
  if (registers.rax != kRestartIfHandlerAllows) return;
  const int number = static_cast<int>(registers.orig_rax);
  const SystemCall call = describe({number, AUDIT_ARCH_X86_64, 0, {}})[0];
  if (call.number != number || (call.action >= Action::connect && call.action <= Action::accept &&
                                call.action != Action::bind)) {
    return;
  }
  // A call that can really wait is left to be interrupted.
  if (number == SYS_fcntl) {
    if (registers.rsi == F_SETLKW || registers.rsi == F_OFD_SETLKW) return;
  } else if (number == SYS_ioctl) {
    if (registers.rdi != STDIN_FILENO) return;
  } else if (call.action <= Action::write_descriptor && number != SYS_mmap) {
    struct stat file{};
    ::stat(std::format("/proc/{}/fd/{}", thread, static_cast<int>(registers.rdi)).c_str(), &file);
    if (!S_ISREG(file.st_mode)) return;
  } else if (const std::lock_guard lock(mutex_); waiting_.erase(thread) != 0) {
    return;
  }
  registers.rax = kRestartAlways;
  ::ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
#endif
}

// The kernel lets go of all that a thread traces when it ends, a moment after it can be joined.
void Tracer::stop_watching_signals() noexcept {
  if (!watcher_.joinable()) return;
  stop_watching_.write_end = {};
  watcher_.join();
  while (::tgkill(::getpid(), watcher_id_, 0) == 0) std::this_thread::yield();
}

void Tracer::stop() noexcept {
  is_stopping_ = true;
  // A signal may come just before the wait that it was to end.
  while (answering_ > 0) {
    for (std::thread& thread : answerers_) ::pthread_kill(thread.native_handle(), kStopSignal);
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  for (std::thread& thread : std::exchange(answerers_, {})) thread.join();
  stop_watching_signals();
}

}  // namespace canon::memo
