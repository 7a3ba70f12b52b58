#include "tools/memo/relay.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "tools/common/error.hpp"
#include "tools/common/interrupts.hpp"

namespace canon::os {
namespace {

constexpr std::array kStreams{Stream::output, Stream::error};

// Like Descriptor::write, but after an interrupt it gives up on a reader that has stopped reading.
void write_while_wanted(const Descriptor& stream, std::string_view text) {
  constexpr int kLastChanceMilliseconds = 100;
  pollfd room{stream.number(), POLLOUT, 0};
  while (!text.empty()) {
    const bool stopping = interruption() != 0;
    if (stopping && ::poll(&room, 1, kLastChanceMilliseconds) == 0) fail(stream.name(), EINTR);
    const std::size_t size = stopping ? std::min<std::size_t>(text.size(), PIPE_BUF) : text.size();
    const ssize_t count = ::write(stream.number(), text.data(), size);
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      ::poll(&room, 1, kForever);
    } else if (errno != EINTR) {
      fail(stream.name());
    }
  }
}

bool has_writer(const Descriptor& pipe) {
  pollfd state{pipe.number(), POLLIN, 0};
  retry([&] { return ::poll(&state, 1, 0); });
  return pipe && (state.revents & POLLHUP) == 0;
}

}  // namespace

Relay::Relay(Launch launch, Feed feed) : feed_(std::move(feed)) {
  if (feed_.source == Feed::Source::nothing) {
    input_.read_end = Descriptor::open_to_read("/dev/null");
  } else if (feed_.source == Feed::Source::inherited) {
    input_.read_end = Descriptor::standard_input();
  } else {
    input_ = Pipe::open("the command's input");
    set_nonblocking(input_.write_end);
  }
  launch.input = input_.read_end.number();
  launch.output = outputs_[Stream::output].write_end.number();
  launch.error = outputs_[Stream::error].write_end.number();
  child_.emplace(launch);
}

Relay::Result Relay::run(const Listener& listener, std::chrono::milliseconds patience) {
  using Clock = std::chrono::steady_clock;
  {
    const ForwardedInterrupts forwarded(*child_);
    for (bool ended = false; !ended;) {
      pass_input();
      ended = wait(true, kForever);
      pass_output(listener);
    }
  }
  result_.ending = child_->wait();
  if (result_.ending.signal != 0 || interruption() != 0) child_->kill_all();
  pass_input();
  input_.write_end.close();
  for (const Stream stream : kStreams) outputs_[stream].write_end.close();

  const Clock::time_point deadline = Clock::now() + patience;
  while (outputs_[Stream::output].read_end || outputs_[Stream::error].read_end) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    result_.left_open = left <= 0 && std::any_of(kStreams.begin(), kStreams.end(), [&](Stream s) {
                          return has_writer(outputs_[s].read_end);
                        });
    wait(false, left > 0 ? static_cast<int>(left) : 0);
    pass_output(listener);
    if (result_.left_open) break;
  }
  return result_;
}

// Sleeps until there is something to pass on. Returns whether the program has ended.
bool Relay::wait(bool for_the_end, int milliseconds) {
  const bool feeding = fed_ < feed_.text.size();
  pollfd watched[] = {{for_the_end ? child_->ended().number() : -1, POLLIN, 0},
                      {feeding ? input_.write_end.number() : -1, POLLOUT, 0},
                      {!feeding && input_.write_end ? STDIN_FILENO : -1, POLLIN, 0},
                      {outputs_[Stream::output].read_end.number(), POLLIN, 0},
                      {outputs_[Stream::error].read_end.number(), POLLIN, 0}};
  if (::poll(watched, std::size(watched), milliseconds) < 0 && errno != EINTR) fail("poll");
  return watched[0].revents != 0;
}

void Relay::pass_input() {
  if (!input_.write_end) return;
  std::string& text = feed_.text;
  const Descriptor ours = Descriptor::standard_input();
  if (fed_ == text.size() && feed_.source == Feed::Source::text_then_ours && ours.readable()) {
    result_.input_arrived = true;
    text.resize(64 << 10);
    text.resize(ours.read_some(text));
    fed_ = 0;
    if (text.empty()) feed_.source = Feed::Source::text;
  }
  if (fed_ < text.size()) {
    // Our read end is open, so the only failure is a full pipe.
    const ssize_t count = ::write(input_.write_end.number(), &text[fed_], text.size() - fed_);
    if (count > 0) fed_ += count;
  }
  if (fed_ == text.size() && feed_.source == Feed::Source::text) input_.write_end.close();
}

void Relay::pass_output(const Listener& listener) {
  for (const auto [stream, text] : outputs_.read()) {
    listener(stream, text);
    try {
      write_while_wanted(
          stream == Stream::output ? Descriptor::standard_output() : Descriptor::standard_error(),
          text);
    } catch (const std::system_error& failure) {
      if (!result_.write_failure) result_.write_failure = failure.what();
      outputs_[stream].read_end.close();
    }
  }
}

}  // namespace canon::os
