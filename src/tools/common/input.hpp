// A file named on the command line, where "-" is standard input.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/common/descriptor.hpp"
#include "tools/common/memory.hpp"

namespace canon::cli {

class Input {
 public:
  explicit Input(std::string_view path);

  [[nodiscard]] const os::Descriptor& file() const { return file_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }

  // All of it, or nothing if that is more than `limit` bytes.
  [[nodiscard]] std::optional<os::Block> read_all(std::uint64_t limit);

  // What was read of a file that has shrunk could pass for all of it, so this throws.
  void confirm_not_shrunk() const;

 private:
  os::Descriptor file_;
  std::optional<std::uint64_t> first_size_;
};

}  // namespace canon::cli
