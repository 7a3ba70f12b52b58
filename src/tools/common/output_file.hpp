// A file that a user named for a command's result.
#pragma once

#include <optional>
#include <string>

#include "tools/common/descriptor.hpp"
#include "tools/common/files.hpp"
#include "tools/common/replacement.hpp"

namespace canon::os {

// A regular file is replaced on commit() and is untouched otherwise. It keeps its mode and its
// extended attributes, and links to it stay links. A device, a pipe or a name like /dev/stdout is
// written directly.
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

  // Whether commit() will replace the file that had this stamp when we began to read it. If so, it
  // throws instead if that file has changed since, or if another process has it open for writing.
  bool replaces(const Stamp& input);
  void commit();

 private:
  void confirm_no_other_writer() const;

  std::string path_;
  std::optional<Replacement> replacement_;
  Descriptor direct_;
  std::optional<unsigned> mode_;  // if there is an old file
  std::optional<Stamp> as_read_;
};

// Makes a write past `ulimit -f` fail like any other, instead of ending the process.
void fail_writes_past_size_limit() noexcept;

}  // namespace canon::os
