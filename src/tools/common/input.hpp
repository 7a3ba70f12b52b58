// A file named on the command line, where "-" is standard input.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tools/common/descriptor.hpp"
#include "tools/common/files.hpp"
#include "tools/common/memory.hpp"

namespace canon::cli {

// A regular file may grow while it is read. If it is cut or rewritten, what was read could pass for
// a file that never existed, so a read throws: at the latest the one that finds the end.
class Input {
 public:
  explicit Input(std::string_view path);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  [[nodiscard]] const os::Descriptor& file() const { return file_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  // Of a regular file, as it was when it was opened.
  [[nodiscard]] const std::optional<os::Stamp>& stamp() const { return opened_; }

  // Before any read: the first `count` bytes, or all if there are fewer. They are still to be read.
  [[nodiscard]] std::string peek(std::size_t count);
  // Whether read() would return without waiting, now or within `patience`.
  [[nodiscard]] bool readable(std::chrono::milliseconds patience) const;
  // Waits for at least one byte and returns how many it read; 0 at the end.
  [[nodiscard]] std::size_t read(std::span<char> room);
  // In place of read(): all of it, or nothing if that is more than `limit` bytes.
  [[nodiscard]] std::optional<os::Block> read_all(std::uint64_t limit);

  // For a regular file, from any thread. Fills `room` unless the file ends, and checks nothing.
  // Offsets count from where reading started.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> room) const;
  // Throws if a regular file has been written to since it was opened.
  void confirm_unmodified() const;
  [[noreturn]] void fail_as_changed() const;

 private:
  struct Checksum;

  bool stamp_changed();
  void confirm_last_read() const;
  void confirm_all_read() const;

  os::Descriptor file_;
  std::string peeked_;  // taken from a pipe
  bool ended_ = false;

  std::optional<os::Stamp> opened_;
  os::Stamp latest_;
  bool stamp_is_recent_ = false;  // so that a write may not change it
  std::uint64_t start_ = 0;
  std::uint64_t size_read_ = 0;
  std::unique_ptr<Checksum> checksum_;  // of what was read
  std::string last_read_;               // the end of that
};

}  // namespace canon::cli
