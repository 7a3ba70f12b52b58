// The command line of one subcommand, parsed.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/canon/command.hpp"

namespace canon::cli {

// Every command takes it.
inline constexpr Option kHelpOption{"help", 'h', "", "show this help"};

// Options and operands may come in any order, and all after `--` are operands. Whatever is wrong
// with them is thrown as a Failure.
class Arguments {
 public:
  // `words` starts with the command's name, and must outlive this.
  Arguments(const Command& command, std::span<char*> words);

  [[nodiscard]] const std::vector<std::string_view>& operands() const { return operands_; }
  // The operand at `index`, or "-" for standard input if there is none.
  [[nodiscard]] std::string_view file(std::size_t index = 0) const;
  // All operands, or "-" if there is none.
  [[nodiscard]] std::vector<std::string_view> files() const;

  [[nodiscard]] bool has(const Option& option) const { return value(option).has_value(); }
  [[nodiscard]] std::vector<std::string_view> values(const Option& option) const;
  // These take the last, if the option is repeated.
  [[nodiscard]] std::optional<std::string_view> value(const Option& option) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const Option& option, std::uint64_t most) const;
  [[nodiscard]] std::optional<std::uint64_t> size(const Option& option) const;

  // Throws `problem`, with a pointer to the command's help.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  void parse(std::span<char*> words);

  const Command& command_;
  std::vector<std::string_view> operands_;
  std::vector<std::pair<const Option*, std::string_view>> given_;
};

}  // namespace canon::cli
