// Hearing of each system call of a command that touches a file, before it runs.
//
// The calls come as seccomp notifications, which need no privilege and reach static programs. A
// signal that arrives while a call waits for us would make it fail with EINTR, which programs do
// not expect of stat or mkdir. So the command is also under ptrace, only to restart such calls.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "tools/common/process.hpp"
#include "tools/memo/system_calls.hpp"

namespace canon::memo {

// Started under this name, bxm-memo calls launch(), which takes on the filter and becomes the
// command.
inline constexpr std::string_view kLauncherName = "bxm-memo-launcher";
int launch(char** words);

// Replaces this process. Throws Failure.
[[noreturn]] void exec_command(const std::vector<std::string>& command);

// Whether another bxm-memo is tracing this one.
bool is_traced();

// What a command gets from our own parent, besides the standard streams.
std::vector<int> inherited_descriptors();

class Tracer {
 public:
  enum class Reply : std::uint8_t {
    proceed,
    proceed_and_wait,  // the call may block, and then a signal should interrupt it
    make_way_for_debugger,
    unsupported,  // it fails with ENOSYS
  };
  using Handler = std::function<Reply(const seccomp_notif&)>;

  // Starts the command, traced if that is possible. The handler runs on other threads, one at a
  // time.
  Tracer(os::Launch command, Handler handler);
  ~Tracer() { stop(); }

  [[nodiscard]] os::Child& child() { return *child_; }
  // Why the command is not traced.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
  // It hangs up once the command and all its descendants have ended.
  [[nodiscard]] const os::Descriptor& listener() const { return listener_; }

  // From now on the handler is not called, and any call that is still made waits.
  void stop() noexcept;
  // Lets such calls pass until the last process has ended. If nobody did, they would all fail.
  void let_calls_pass();

 private:
  void answer_until_stopped(int core);
  bool answer_call();
  void watch_signals();
  void restart_interrupted_call(pid_t thread);
  void stop_watching_signals() noexcept;

  std::optional<os::Child> child_;
  std::optional<std::string> failure_;
  os::Descriptor listener_;
  os::Descriptor child_signals_;
  Handler handler_;
  std::mutex handling_;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<int> answering_ = 0;
  os::Pipe stop_watching_;
  std::mutex mutex_;
  std::set<pid_t> waiting_;  // threads whose last call may block
  pid_t watcher_id_ = 0;
  std::thread watcher_;
  std::vector<std::thread> answerers_;
};

}  // namespace canon::memo
