// A file that a user named for a command's result.
#pragma once

#include <optional>
#include <string>

#include "tools/common/descriptor.hpp"
#include "tools/common/replacement.hpp"

namespace canon::os {

// A regular file is replaced on commit() and is untouched otherwise. It keeps its permissions, and
// links to it stay links. A device, a pipe or a name like /dev/stdout is written directly.
//
// It handles the signals that end a process, so as to leave no temporary file behind. A process
// can therefore have only one at a time.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const Descriptor& file() const noexcept {
    return replacement_ ? replacement_->file() : direct_;
  }
  void commit();

 private:
  std::optional<Replacement> replacement_;
  Descriptor direct_;
  bool existed_ = false;
};

// Makes a write past `ulimit -f` fail like any other, instead of ending the process.
void fail_writes_past_size_limit() noexcept;

}  // namespace canon::os
