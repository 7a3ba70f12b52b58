// Where a command's result goes: standard output, or the file that --out names.
#pragma once

#include <optional>
#include <string_view>

#include "tools/common/memory.hpp"
#include "tools/common/output_file.hpp"

namespace canon::cli {

class Output {
 public:
  explicit Output(std::string_view path = "-");

  [[nodiscard]] const os::Descriptor& file() const { return named_ ? named_->file() : standard_; }
  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

  // Small pieces are gathered until flush(). A piece of text must end on a whole character.
  Output& write(std::string_view piece);
  void flush();
  // Until this, a file that --out names is as it was.
  void finish();

 private:
  void gather_for_terminal(std::string_view text);

  os::Descriptor standard_ = os::Descriptor::standard_output();
  std::optional<os::OutputFile> named_;
  bool is_terminal_;
  os::Block gathered_;
};

}  // namespace canon::cli
