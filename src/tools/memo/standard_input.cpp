#include "tools/memo/standard_input.hpp"

#include <algorithm>

#include "tools/common/files.hpp"
#include "tools/memo/content.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

using namespace std::chrono_literals;
using Source = os::Feed::Source;

constexpr std::chrono::milliseconds kTimeToStart = 100ms;
constexpr std::chrono::milliseconds kTimeToEnd = 1s;
constexpr std::size_t kLargestPipe = 16 << 20;

StandardInput examine_pipe(const os::Descriptor& pipe) {
  StandardInput input;
  input.feed.source = Source::text_then_ours;
  if (!pipe.readable(kTimeToStart)) return input;

  std::string& text = input.feed.text;
  const Clock::time_point deadline = Clock::now() + kTimeToEnd;
  while (text.size() <= kLargestPipe) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (!pipe.readable(std::max(left, 0ms))) {
      input.not_cached =
          "standard input is a pipe that did not end within " + show_time(kTimeToEnd);
      return input;
    }
    char buffer[64 << 10];
    const std::size_t count = pipe.read_some(buffer);
    if (count == 0) {
      input.feed.source = Source::text;
      input.content = sha256(text);
      return input;
    }
    text.append(buffer, count);
  }
  input.not_cached = "standard input is a pipe with more than " + show_size(kLargestPipe);
  return input;
}

}  // namespace

StandardInput StandardInput::examine(bool ignored) {
  const os::Descriptor ours = os::Descriptor::standard_input();
  StandardInput input;
  if (ignored || ours.is_terminal() || os::is_null_device(ours)) {
    input.content = sha256("");
    return input;
  }
  const os::FileType type = os::facts_of(ours).type;
  if (type == os::FileType::pipe || type == os::FileType::socket) return examine_pipe(ours);
  input.feed.source = Source::inherited;
  if (type == os::FileType::file) {
    input.file_start = os::position(ours);
  } else {
    input.not_cached = "standard input is a device or a folder";
  }
  return input;
}

}  // namespace canon::memo
