// Child processes that cannot outlive their welcome.
//
// Each program runs under a guard: a small process of ours that adopts whatever the program leaves
// behind, and kills it all when the Child is destroyed or this process dies, even by SIGKILL. That
// reaches descendants which moved to a process group or a session of their own.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tools/common/descriptor.hpp"

namespace canon::os {

struct Pipe {
  static Pipe open(const std::string& name);

  Descriptor read_end;
  Descriptor write_end;
};

// Makes reads and writes fail with EAGAIN instead of waiting.
void set_nonblocking(const Descriptor& file);

struct Launch {
  std::vector<std::string> arguments;  // never given to a shell
  std::string program{};               // if empty, the first argument, looked up in PATH
  int input = 0;                       // the descriptors that become its standard streams
  int output = 1;
  int error = 2;
  int held = -1;           // stays open in the guard and the program, such as a lock
  bool own_group = false;  // out of reach of the terminal's Ctrl-C
};

struct Ending {
  int code = 0;    // the exit code, or 128 + signal
  int signal = 0;  // what killed it, or 0
};

// Any number of threads may each have their own.
class Child {
 public:
  // Throws if the program cannot be started.
  explicit Child(const Launch& launch);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill_all(); }

  // Becomes readable when the program has ended.
  [[nodiscard]] const Descriptor& ended() const noexcept { return line_; }
  // Waits for the program, but not for its descendants. Call it once.
  Ending wait();

  // Sends a signal to the program. A signal handler may call this.
  void signal(int number) const noexcept;

  // Kills the program and its descendants, and returns when they are gone.
  void kill_all() noexcept;
  // Lets whatever is still running go on without a guard.
  void release() noexcept;

 private:
  Descriptor line_;  // to the guard
  pid_t guard_ = -1;
};

}  // namespace canon::os
