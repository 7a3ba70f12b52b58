#include "tools/memo/standard_input.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tools/common/error.hpp"
#include "tools/memo/cache.hpp"

namespace canon::memo {
namespace {

using Source = StdinUse::Source;

constexpr std::size_t kPage = 4096;
constexpr std::size_t kPipeSize = 64 << 10;
constexpr std::size_t kLargestStream = 256 << 20;  // which a lookup holds in memory

std::size_t bytes_waiting(const os::Descriptor& stream) {
  int count = 0;
  ::ioctl(stream.number(), FIONREAD, &count);
  return count;
}

bool writer_has_gone(const os::Descriptor& stream, int milliseconds) {
  pollfd end{stream.number(), POLLRDHUP, 0};
  return ::poll(&end, 1, milliseconds) > 0;
}

}  // namespace

StandardInput::StandardInput(bool ignored)
    : own_(ignored ? os::Descriptor::open_to_read("/dev/null") : os::Descriptor::standard_input()),
      facts_(os::facts_of(own_)) {
  if (facts_.type == os::FileType::file) {
    source_ = Source::file;
    start_ = ::lseek(own_.number(), 0, SEEK_CUR);
  } else if (facts_.type == os::FileType::pipe || facts_.type == os::FileType::socket) {
    source_ = Source::stream;
    peeking_ = os::Pipe::open(own_.name());
  } else if (os::is_null_device(own_)) {
    source_ = Source::empty;
  }
}

// Waits for a byte or the end.
std::string StandardInput::peek(std::size_t most) const {
  while (!own_.readable(std::chrono::hours(1))) {
  }
  std::string text(most, '\0');
  const bool is_pipe = facts_.type == os::FileType::pipe;
  const ssize_t count = os::retry([&] {
    return is_pipe ? ::tee(own_.number(), peeking_.write_end.number(), most, 0)
                   : ::recv(own_.number(), text.data(), most, MSG_PEEK);
  });
  text.resize(std::max<ssize_t>(count, 0));
  if (is_pipe && count > 0) text.resize(peeking_.read_end.read_some(text));
  return text;
}

void StandardInput::consume(std::size_t count) const {
  char buffer[kPipeSize];
  // Another reader of the stream may have been quicker.
  while (count > 0 && bytes_waiting(own_) > 0) {
    count -= own_.read_some({buffer, std::min(count, sizeof buffer)});
  }
}

bool StandardInput::must_read_ahead(const StdinUse& use) const {
  return source_ == Source::stream && use.source == source_ && use.content && !ended_ &&
         awaited_size_ < use.consumed + use.to_the_end;
}

void StandardInput::read_ahead(const StdinUse& use) {
  awaited_size_ = use.consumed + use.to_the_end;
  for (;;) {
    const bool complete = writer_has_gone(own_, 0);
    const std::string waiting = peek(kPipeSize);
    ahead_.replace(taken_, std::string::npos, waiting);
    ended_ = waiting.empty() || (complete && waiting.size() == bytes_waiting(own_));
    if (ended_ || std::ssize(ahead_) >= awaited_size_) return;
    // The command may want less this time, so we take bytes only to let a stalled writer go on.
    if (waiting.size() < kPage && !complete && writer_has_gone(own_, 100)) continue;
    if (waiting.size() < kPage && bytes_waiting(own_) > waiting.size()) continue;
    consume(waiting.size());
    taken_ = ahead_.size();
  }
}

bool StandardInput::matches(const StdinUse& use) const {
  if (use.source != source_) return false;
  if (!use.content || source_ == Source::empty) return true;
  if (source_ == Source::file) return sha256(own_, {}, start_) == use.content;
  if (use.to_the_end) return ended_ && sha256(ahead_) == use.content;
  return std::cmp_less_equal(taken_, use.consumed) &&
         sha256(std::string_view(ahead_).substr(0, use.consumed)) == use.content;
}

void StandardInput::skip(const StdinUse& use) {
  if (source_ == Source::file) ::lseek(own_.number(), use.consumed, SEEK_CUR);
  if (source_ == Source::stream && use.content) consume(use.consumed - taken_);
}

const os::Descriptor& StandardInput::open_for_command() {
  if (source_ != Source::stream) return own_;
  feeding_ = os::Pipe::open("the command's input");
  ::fcntl(feeding_.write_end.number(), F_SETPIPE_SZ, kPage);  // so it has room only when empty
  ended_ = false;
  return feeding_.read_end;
}

pollfd StandardInput::awaited() const {
  if (!feeding_.write_end) return {-1, 0, 0};
  if (lent_.empty() && consumed_ >= taken_) return {own_.number(), POLLIN, 0};
  return {feeding_.write_end.number(), POLLOUT, 0};
}

// The command has read this much of what it was lent.
void StandardInput::settle(std::size_t count) {
  if (consumed_ >= taken_) consume(count);
  consumed_hash_.add(std::string_view(lent_).substr(0, count));
  consumed_ += count;
  lent_.clear();
}

void StandardInput::feed() {
  settle(lent_.size());
  if (consumed_ < taken_) {
    lent_ = ahead_.substr(consumed_, std::min(kPage, taken_ - consumed_));
  } else if (own_.readable()) {
    lent_ = peek(kPage);
    ended_ = lent_.empty();
  }
  ended_ ? feeding_.write_end.close() : feeding_.write_end.write(lent_);
}

void StandardInput::stop_feeding() {
  if (!feeding_.write_end) return;
  settle(lent_.size() - std::min(lent_.size(), bytes_waiting(feeding_.read_end)));
  feeding_ = {};
}

std::optional<StdinUse> StandardInput::dependency(Use use) const {
  StdinUse found{source_};
  found.consumed = source_ == Source::file ? ::lseek(own_.number(), 0, SEEK_CUR) - start_
                                           : static_cast<std::int64_t>(consumed_);
  // A read through a copy of the descriptor shows only by what it consumes, if there is anything.
  const bool was_empty = source_ == Source::file ? start_ >= facts_.stamp.size : ended_;
  if (found.consumed != 0 || (use == Use::examined && was_empty)) use = Use::read;
  if (use == Use::none) return std::nullopt;
  if (use == Use::examined || source_ == Source::empty) return found;

  if (source_ == Source::file) {
    found.content = sha256(own_, {}, start_);
    if (os::facts_of(own_).stamp == facts_.stamp) return found;
    throw NotCacheable("standard input changed during the run; run it again");
  }
  if (source_ == Source::device) {
    throw NotCacheable("the command read a terminal or device; use --no-stdin or a file");
  }
  if (consumed_ > kLargestStream || (consumed_ == 0 && !ended_)) {
    throw NotCacheable(std::format("standard input is a pipe that {}; use --no-stdin or a file",
                                   consumed_ == 0 ? "the command gave up on" : "has over 256M"));
  }
  found.content = consumed_hash_.digest();
  found.to_the_end = ended_;
  return found;
}

}  // namespace canon::memo
