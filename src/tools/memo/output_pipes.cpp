#include "tools/memo/output_pipes.hpp"

#include <fcntl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "tools/common/error.hpp"

namespace canon::os {
namespace {

using Piece = OutputPipes::Piece;

// Gives each write a line of its stream, and the first write whatever is over. It works from the
// end, so that a signal for text that was taken earlier gets nothing.
std::vector<Piece> deal_lines(std::array<std::string_view, 2> rest,
                              std::vector<std::size_t> writes) {
  std::array<std::size_t, 2> left{};
  for (std::size_t stream = 0; stream < 2; ++stream) {
    // Text comes a moment before its signal.
    if (std::find(writes.begin(), writes.end(), stream) == writes.end()) writes.push_back(stream);
    left[stream] = std::count(writes.begin(), writes.end(), stream);
  }
  std::vector<Piece> pieces;
  std::reverse(writes.begin(), writes.end());
  for (const std::size_t write : writes) {
    std::string_view& text = rest[write];
    const bool first = --left[write] == 0;
    if (text.empty()) continue;
    const std::size_t start = first ? 0 : text.substr(0, text.size() - 1).rfind('\n') + 1;
    std::size_t size = text.size() - start;
    const auto stream = static_cast<Stream>(write);
    if (!pieces.empty() && pieces.back().stream == stream) {
      size += pieces.back().text.size();
      pieces.pop_back();
    }
    pieces.push_back({stream, {text.data() + start, size}});
    text = text.substr(0, start);
  }
  std::reverse(pieces.begin(), pieces.end());
  return pieces;
}

}  // namespace

OutputPipes::OutputPipes()
    : pipes_{Pipe::open("the command's output"), Pipe::open("the command's error output")} {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGRTMIN);
  sigaddset(&signals, SIGIO);  // sent instead when the queue is full
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const auto open = [&] { return ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK); };
  signals_ = Descriptor(must("signalfd", open), "signalfd");
  for (const Pipe& pipe : pipes_) {
    ::fcntl(pipe.read_end.number(), F_SETOWN, ::getpid());
    ::fcntl(pipe.read_end.number(), F_SETSIG, SIGRTMIN);
    ::fcntl(pipe.read_end.number(), F_SETFL, O_ASYNC);
  }
}

bool OutputPipes::note_writes(std::vector<std::size_t>& writes) {
  const std::size_t before = writes.size();
  signalfd_siginfo signals[64];
  for (ssize_t size = 0; (size = ::read(signals_.number(), signals, sizeof signals)) > 0;) {
    for (const signalfd_siginfo& signal : std::span(signals, size / sizeof signals[0])) {
      writes.push_back(signal.ssi_fd == pipes_[0].read_end.number() ? 0 : 1);
    }
  }
  return writes.size() > before;
}

std::vector<Piece> OutputPipes::read() {
  constexpr std::size_t kEnough = 256 << 10;
  constexpr std::size_t kEnoughWrites = 16 << 10;
  std::vector<std::size_t> writes;
  for (std::string& text : texts_) text.clear();
  // The text and the signals match once a round brings no new signal.
  do {
    for (std::size_t stream = 0; stream < 2; ++stream) {
      Descriptor& pipe = pipes_[stream].read_end;
      if (!pipe || !pipe.readable()) continue;
      char buffer[64 << 10];
      const std::size_t count = pipe.read_some(buffer);
      texts_[stream].append(buffer, count);
      if (count == 0) pipe.close();
    }
  } while (note_writes(writes) && texts_[0].size() + texts_[1].size() < kEnough &&
           writes.size() < kEnoughWrites);
  return deal_lines({texts_[0], texts_[1]}, std::move(writes));
}

}  // namespace canon::os
