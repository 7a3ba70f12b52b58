// The command line of one command, parsed.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/common/command.hpp"

namespace canon::cli {

// Every command takes it.
inline constexpr Option kHelpOption{"help", 'h', "", "show this help"};

// "--name"
std::string spelled(const Option& option);

// Its own, and kHelpOption.
std::vector<const Option*> options_of(const Command& command);

// Options and operands may come in any order, and all after `--` are operands. Whatever is wrong
// with them is thrown as a Failure.
class Arguments {
 public:
  // `words` starts with the command's name, and must outlive this.
  Arguments(const Program& program, const Command& command, std::span<char*> words);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Command& command() const { return command_; }

  [[nodiscard]] const std::vector<std::string_view>& operands() const { return operands_; }
  // The operand at `index`, or "-" for standard input if there is none.
  [[nodiscard]] std::string_view file(std::size_t index = 0) const;
  // All operands, or "-" if there is none.
  [[nodiscard]] std::vector<std::string_view> files() const;

  [[nodiscard]] bool has(const Option& option) const { return value(option).has_value(); }
  [[nodiscard]] std::vector<std::string_view> values(const Option& option) const;
  // These take the last, if the option is repeated. A count is from 1 to `most`.
  [[nodiscard]] std::optional<std::string_view> value(const Option& option) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const Option& option, std::uint64_t most) const;
  [[nodiscard]] std::optional<std::uint64_t> size(const Option& option) const;
  [[nodiscard]] std::optional<std::chrono::milliseconds> age(const Option& option) const;

  // Throws `problem`, with a pointer to the command's help.
  [[noreturn]] void refuse(std::string_view problem) const;
  // "--level takes bytes, text or exact, not 'all'"
  [[noreturn]] void refuse_value(const Option& option, std::string_view wanted) const;
  // Refuses `option` if it is given with any of `others`.
  void refuse_together(const Option& option, std::initializer_list<const Option*> others) const;

 private:
  void parse(std::span<char*> words);
  void take_value(const Option& option, std::string_view word, std::string_view value);

  const Program& program_;
  const Command& command_;
  std::vector<std::string_view> operands_;
  std::vector<std::pair<const Option*, std::string_view>> given_;
};

}  // namespace canon::cli
