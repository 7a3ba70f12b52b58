// SIGHUP, SIGINT, SIGQUIT and SIGTERM, for a tool that has work to finish before it stops.
#pragma once

#include <csignal>

namespace canon::os {

class Child;

// Gives each of the four to `handler`, but what nohup or a shell told us to ignore stays ignored.
void handle_interrupts(void (*handler)(int, siginfo_t*, void*)) noexcept;

// While one exists, every signal to this thread waits.
class HeldSignals {
 public:
  HeldSignals() noexcept;
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  sigset_t before_{};
};

// From now on such a signal, unless it was ignored, ends the process with 128 + its number. A write
// to a closed pipe or past the file size limit becomes an ordinary error.
void exit_on_interrupt();

// While one exists, an interrupt is only noted. There is one at a time.
class DeferredInterrupts {
 public:
  DeferredInterrupts() noexcept;
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();
};

// The first signal that was noted, or 0. Any thread may ask.
int interruption() noexcept;

// While one exists, deferred interrupts are passed on to the child. Those from the terminal are
// not, because the child gets them as we do.
class ForwardedInterrupts {
 public:
  explicit ForwardedInterrupts(const Child& child) noexcept;
  ForwardedInterrupts(const ForwardedInterrupts&) = delete;
  ForwardedInterrupts& operator=(const ForwardedInterrupts&) = delete;
  ~ForwardedInterrupts();
};

}  // namespace canon::os
