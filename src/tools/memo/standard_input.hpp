// Standard input counts only if the command uses it, and what the command does not read stays there
// for the next reader. For that a pipe or socket is only peeked at: the command gets a copy through
// a pipe of one page, and the original is read once the command has taken the copy.
#pragma once

#include <poll.h>

#include <optional>
#include <string>

#include "tools/common/files.hpp"
#include "tools/common/process.hpp"
#include "tools/memo/records.hpp"

namespace canon::memo {

class StandardInput {
 public:
  enum class Use : std::uint8_t { none, examined, read };

  explicit StandardInput(bool ignored);

  // Whether matches() needs read_ahead() first, which may wait for the writer.
  [[nodiscard]] bool must_read_ahead(const StdinUse& use) const;
  void read_ahead(const StdinUse& use);
  [[nodiscard]] bool matches(const StdinUse& use) const;
  // Leaves the input as the stored run did.
  void skip(const StdinUse& use);

  // The descriptor to give to the command.
  const os::Descriptor& open_for_command();
  // While the command runs, call feed() whenever this is ready.
  [[nodiscard]] pollfd awaited() const;
  void feed();
  void stop_feeding();
  // Throws NotCacheable.
  [[nodiscard]] std::optional<StdinUse> dependency(Use use) const;

 private:
  [[nodiscard]] std::string peek(std::size_t most) const;
  void consume(std::size_t count) const;
  void settle(std::size_t count);

  os::Descriptor own_;
  os::Facts facts_;
  StdinUse::Source source_ = StdinUse::Source::device;
  std::int64_t start_ = 0;  // in a file

  // Of a stream.
  os::Pipe peeking_;
  std::string ahead_;      // its start, as far as it is known
  std::size_t taken_ = 0;  // how much of that is gone from the stream
  std::int64_t awaited_size_ = -1;
  bool ended_ = false;
  os::Pipe feeding_;
  std::string lent_;  // what is in that pipe
  std::size_t consumed_ = 0;
  Hasher consumed_hash_;
};

}  // namespace canon::memo
