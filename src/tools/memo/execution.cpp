#include "tools/memo/execution.hpp"

#include <unistd.h>

#include <climits>

#include "tools/common/error.hpp"
#include "tools/common/interrupts.hpp"
#include "tools/memo/call_decoder.hpp"

namespace canon::memo {
namespace {

using os::kStreams;
using os::Stream;

// How long we wait for what the command left running, such as a compiler's helper that is ending.
constexpr std::chrono::seconds kTimeToEnd{1};

// Like Descriptor::write, but after an interrupt it gives up on a reader that has stopped reading.
void write_while_wanted(const os::Descriptor& stream, std::string_view text) {
  constexpr int kLastChanceMilliseconds = 100;
  pollfd room{stream.number(), POLLOUT, 0};
  while (!text.empty()) {
    const bool stopping = os::interruption() != 0;
    if (stopping && ::poll(&room, 1, kLastChanceMilliseconds) == 0) os::fail(stream.name(), EINTR);
    const std::size_t size = stopping ? std::min<std::size_t>(text.size(), PIPE_BUF) : text.size();
    const ssize_t count = ::write(stream.number(), text.data(), size);
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      ::poll(&room, 1, os::kForever);
    } else if (errno != EINTR) {
      os::fail(stream.name());
    }
  }
}

class Relay {
 public:
  Relay(StandardInput& input, LogRecorder& log) : input_(input), log_(&log) {}

  [[nodiscard]] int end_for_command(Stream stream) { return pipes_[stream].write_end.number(); }
  [[nodiscard]] bool is_open() {
    return pipes_[Stream::output].read_end || pipes_[Stream::error].read_end;
  }
  [[nodiscard]] bool has_writer() {
    return !std::ranges::all_of(kStreams,
                                [&](Stream s) { return os::has_hung_up(pipes_[s].read_end); });
  }
  void close_own_ends() {
    for (const Stream stream : kStreams) pipes_[stream].write_end.close();
  }

  // Waits for something to pass on, or for `other`. Returns whether that is ready.
  bool pass(pollfd other, int milliseconds) {
    pollfd watched[] = {other,
                        input_.awaited(),
                        {pipes_[Stream::output].read_end.number(), POLLIN, 0},
                        {pipes_[Stream::error].read_end.number(), POLLIN, 0}};
    if (::poll(watched, std::size(watched), milliseconds) < 0 && errno != EINTR) os::fail("poll");
    if (watched[1].revents != 0) input_.feed();
    for (const auto [stream, text] : pipes_.read()) {
      if (log_ != nullptr) log_->add(stream, text);
      try {
        write_while_wanted(os::own(stream), text);
      } catch (const std::system_error& failure) {
        if (!write_failure) write_failure = failure.what();
        pipes_[stream].read_end.close();
      }
    }
    return watched[0].revents != 0;
  }

  // What the command left running still needs its calls answered and its output passed on. A
  // process of ours does that for as long as it lives.
  void fork_background_relay(Tracer& tracer) {
    const os::HeldSignals held;
    if (os::must("fork", ::fork) != 0) return;
    ::setsid();
    ::close(STDIN_FILENO);
    for (const int number : inherited_descriptors()) ::close(number);
    log_ = nullptr;
    std::thread answerer([&] { tracer.let_calls_pass(); });
    while (is_open()) pass({-1, 0, 0}, os::kForever);
    for (const Stream stream : kStreams) ::close(os::own(stream).number());
    answerer.join();
    ::_exit(0);
  }

  std::optional<std::string> write_failure;

 private:
  StandardInput& input_;
  LogRecorder* log_;
  os::OutputPipes pipes_;
};

}  // namespace

Outcome execute(const Job& job, StandardInput& input, AccessLog& accesses, LogRecorder& log,
                const os::Descriptor& lock) {
  const os::Descriptor& command_input = input.open_for_command();
  Relay relay(input, log);
  CallDecoder decoder(job, accesses, command_input);
  Tracer tracer({.arguments = job.options.command,
                 .input = command_input.number(),
                 .output = relay.end_for_command(Stream::output),
                 .error = relay.end_for_command(Stream::error),
                 .held = lock.number()},
                [&](const seccomp_notif& call) { return decoder.decode(call); });
  os::Child& child = tracer.child();
  {
    const os::ForwardedInterrupts forwarded(child);
    while (!relay.pass({child.ended().number(), POLLIN, 0}, os::kForever)) {
    }
  }
  const os::Ending ending = child.wait();
  if (ending.signal != 0 || os::interruption() != 0) child.kill_all();
  relay.close_own_ends();

  const Clock::time_point deadline = Clock::now() + kTimeToEnd;
  bool left_running = false;
  for (bool gone = false; !left_running && (!gone || relay.is_open());) {
    gone = os::has_hung_up(tracer.listener());
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    left_running = left <= 0 && (!gone || relay.has_writer());
    relay.pass({gone ? -1 : tracer.listener().number(), 0, 0},
               left <= 0 || (gone && !relay.is_open()) ? 0 : static_cast<int>(left));
  }
  input.stop_feeding();
  tracer.stop();

  Outcome outcome{ending, decoder.standard_input_use, decoder.refusal, relay.write_failure};
  if (tracer.failure()) {
    outcome.refusal =
        std::format("this host forbids tracing ({}); allow it there", *tracer.failure());
  }
  if (left_running) {
    outcome.refusal = "the command left a process running; start that outside bxm-memo";
    relay.fork_background_relay(tracer);
  }
  child.release();
  return outcome;
}

}  // namespace canon::memo
