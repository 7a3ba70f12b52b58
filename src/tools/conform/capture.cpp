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

void feed(Descriptor& pipe, std::string_view& rest) {
  if (!rest.empty()) {
    const ssize_t count = retry([&] { return ::write(pipe.number(), rest.data(), rest.size()); });
    if (count < 0 && errno != EAGAIN) fail(pipe.name());
    if (count > 0) rest.remove_prefix(count);
  }
  if (rest.empty()) pipe.close();
}

}  // namespace

Capture capture(const std::vector<std::string>& arguments, std::string_view input,
                CaptureLimits limits) {
  using Clock = std::chrono::steady_clock;
  // The read end stays open here, so feeding a program that has gone raises no SIGPIPE.
  Pipe in = Pipe::open("the program's input");
  Pipe out = Pipe::open("the program's output");
  Pipe err = Pipe::open("the program's error output");
  set_nonblocking(in.write_end);
  Child child({.arguments = arguments,
               .input = in.read_end.number(),
               .output = out.write_end.number(),
               .error = err.write_end.number(),
               .own_group = true});
  out.write_end.close();
  err.write_end.close();

  Capture result;
  const Clock::time_point deadline = Clock::now() + limits.time;
  for (bool ended = false; !ended;) {
    feed(in.write_end, input);
    pollfd watched[] = {{child.ended().number(), POLLIN, 0},
                        {in.write_end.number(), POLLOUT, 0},
                        {out.read_end.number(), POLLIN, 0},
                        {err.read_end.number(), POLLIN, 0}};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    const int patience = static_cast<int>(std::clamp<decltype(+left)>(left, 0, INT_MAX));
    if (::poll(watched, 4, patience) < 0 && errno != EINTR) fail(arguments[0]);

    ended = watched[0].revents != 0;
    if (ended) {
      result.ending = child.wait();
      child.kill_all();
    }
    if (!collect(out.read_end, result.output, limits.output) ||
        !collect(err.read_end, result.error, limits.output)) {
      result.outcome = Capture::Outcome::too_much_output;
      break;
    }
    if (!ended && left <= 0) {
      result.outcome = Capture::Outcome::timed_out;
      break;
    }
  }
  return result;
}

}  // namespace canon::os
