// Recording what a command prints, and printing it again.
#pragma once

#include <optional>
#include <string>

#include "tools/memo/job.hpp"

namespace canon::memo {

class LogRecorder {
 public:
  explicit LogRecorder(const Job& job) : cache_(job.cache), search_(job) {}

  // A failure waits for store(), so that a full cache does not stop the command.
  void add(os::Stream stream, std::string_view text);
  // Adds the text to the cache. Nothing if the command was silent.
  [[nodiscard]] std::optional<Log> store() const;
  [[nodiscard]] bool names_project() const { return search_.found(); }

 private:
  const Cache& cache_;
  ProjectPathSearch search_;
  os::Descriptor file_;
  Log log_;
  std::optional<std::string> failure_;
};

// A verified log. It holds its file open, and so outlasts the cache's lock.
class Replay {
 public:
  // Throws Damage.
  Replay(const Cache& cache, const std::optional<Log>& log);

  void play() const;

 private:
  Log log_;
  os::Descriptor file_;
};

}  // namespace canon::memo
