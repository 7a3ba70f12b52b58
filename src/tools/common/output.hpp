// Where a command's result goes: standard output, or the file that --out names.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/common/input.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/output_file.hpp"

namespace canon::cli {

class Output {
 public:
  explicit Output(std::string_view path = "-");

  [[nodiscard]] const os::Descriptor& file() const { return named_ ? named_->file() : standard_; }
  [[nodiscard]] bool is_terminal() const { return is_terminal_; }
  // For output that will reach a terminal through a pager.
  void treat_as_terminal() { is_terminal_ = true; }

  // Whether finish() will replace the input's file. If so, it throws instead should that lose what
  // another process writes to the file.
  bool replaces(const Input& input);

  // Small pieces are gathered until flush(). For a terminal, what it would obey is escaped; in
  // JSON that can only be in a string, where the escape spells the same value.
  Output& write(std::string_view piece);
  // Sends one of our own escape sequences as it is.
  Output& write_control(std::string_view sequence);
  void flush();
  // Until this, a file that --out names is as it was.
  void finish();

 private:
  void gather_for_terminal(std::string_view piece);

  os::Descriptor standard_ = os::Descriptor::standard_output();
  std::optional<os::OutputFile> named_;
  bool is_terminal_;
  os::Block gathered_;
  std::string cut_character_;  // with which the last piece for a terminal ended
};

}  // namespace canon::cli
