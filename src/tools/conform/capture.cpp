#include "tools/conform/capture.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "tools/common/error.hpp"

namespace canon::os {
namespace {

// Reads what is waiting in the pipe, and closes it at its end. False if that passes the limit.
bool collect(Descriptor& pipe, std::string& text, std::size_t limit) {
  char buffer[64 << 10];
  while (pipe && pipe.readable()) {
    const std::size_t count = pipe.read_some(buffer);
    if (count == 0) pipe.close();
    const std::size_t room = limit - text.size();
    text.append(buffer, std::min(count, room));
    if (count > room) return false;
  }
  return true;
}

void feed(const Descriptor& pipe, std::string_view& rest) {
  if (rest.empty()) return;
  const ssize_t count = retry([&] { return ::write(pipe.number(), rest.data(), rest.size()); });
  if (count < 0 && errno != EAGAIN) fail(pipe.name());
  if (count > 0) rest.remove_prefix(count);
}

}  // namespace

PipedChild::PipedChild(const std::vector<std::string>& arguments)
    : child_({.arguments = arguments,
              .input = in_.read_end.number(),
              .output = out_.write_end.number(),
              .error = error_.write_end.number(),
              .own_group = true}) {
  set_nonblocking(in_.write_end);
  out_.write_end.close();
  error_.write_end.close();
}

Capture PipedChild::exchange(std::string_view input, Until until, CaptureLimits limits) {
  using Clock = std::chrono::steady_clock;
  using enum Capture::Outcome;
  Capture result;
  const Clock::time_point deadline = Clock::now() + limits.time;
  for (;;) {
    feed(in_.write_end, input);
    if (input.empty() && until == Until::end && in_.write_end) in_.write_end.close();
    pollfd watched[] = {{child_.ended().number(), POLLIN, 0},
                        {input.empty() ? -1 : in_.write_end.number(), POLLOUT, 0},
                        {out_.read_end.number(), POLLIN, 0},
                        {error_.read_end.number(), POLLIN, 0}};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    const int wait = static_cast<int>(std::clamp<decltype(+left)>(left, 0, INT_MAX));
    if (::poll(watched, 4, wait) < 0 && errno != EINTR) fail("poll");

    const bool has_ended = watched[0].revents != 0;
    if (has_ended) {
      result.ending = child_.wait();
      child_.kill_all();
    }
    if (!collect(out_.read_end, result.output, limits.output) ||
        !collect(error_.read_end, result.error, limits.output)) {
      result.outcome = too_much_output;
    } else if (has_ended) {
      result.outcome = ended;
    } else if (until == Until::line && result.output.contains('\n')) {
      result.outcome = wrote_line;
    } else if (left <= 0) {
      result.outcome = timed_out;
    } else {
      continue;
    }
    return result;
  }
}

}  // namespace canon::os
