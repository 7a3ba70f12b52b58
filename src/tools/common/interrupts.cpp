#include "tools/common/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "tools/common/process.hpp"

namespace canon::os {
namespace {

std::atomic<bool> deferring = false;
std::atomic<int> noted = 0;
std::atomic<const Child*> recipient = nullptr;

void on_interrupt(int number, siginfo_t* origin, void*) {
  if (!deferring) ::_exit(128 + number);
  int none = 0;
  noted.compare_exchange_strong(none, number);
  // When a terminal hangs up, only the leader of its session is told.
  const bool sent_to_all = origin->si_code == SI_KERNEL && number != SIGHUP;
  const Child* const child = recipient;
  if (child == nullptr || sent_to_all) return;
  const int before = errno;
  child->signal(number);
  errno = before;
}

}  // namespace

void handle_interrupts(void (*handler)(int, siginfo_t*, void*)) noexcept {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(number, &action, nullptr);
  }
}

HeldSignals::HeldSignals() noexcept {
  sigset_t all;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before_);
}

HeldSignals::~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

void exit_on_interrupt() {
  handle_interrupts(on_interrupt);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

DeferredInterrupts::DeferredInterrupts() noexcept { deferring = true; }

DeferredInterrupts::~DeferredInterrupts() { deferring = false; }

int interruption() noexcept { return noted; }

ForwardedInterrupts::ForwardedInterrupts(const Child& child) noexcept {
  recipient = &child;
  if (noted != 0) child.signal(noted);  // it came while the child was starting
}

ForwardedInterrupts::~ForwardedInterrupts() { recipient = nullptr; }

}  // namespace canon::os
