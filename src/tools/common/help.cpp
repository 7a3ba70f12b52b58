#include "tools/common/help.hpp"

#include <canon/types.hpp>

#include <algorithm>
#include <format>
#include <ranges>

#include "tools/common/arguments.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {
namespace {

constexpr Option kMan{"man", 0, "", "print the man page, as roff"};

std::string option_row(const Option& option) {
  const std::string letter = option.letter != 0 ? std::format("-{},", option.letter) : "";
  return std::format("  {:3} {:16}  {}\n", letter,
                     std::format("{} {}", spelled(option), option.value), option.help);
}

std::string examples(std::string_view lines) {
  std::string section = lines.empty() ? "" : "\nExamples:\n";
  for (const std::string_view line : lines_of(lines)) section += std::format("  {}\n", line);
  return section;
}

Exit run_version(const Arguments& arguments) {
  const Program& program = arguments.program();
  Output().write(std::format("{} {}{}\n", program.name, version(), program.after_version)).finish();
  return Exit::success;
}

Exit run_help(const Arguments& arguments) {
  const Program& program = arguments.program();
  const auto& names = arguments.operands();
  const std::string page = arguments.has(kMan) ? man_page(program)
                           : names.empty()     ? overview(program)
                                               : help_page(program, program.find(names.front()));
  Output().write(page).finish();
  return Exit::success;
}

}  // namespace

std::string overview(const Program& program) {
  std::string page = std::format("Usage: {} COMMAND [OPTION...] {}\n\n{}.\n\nCommands:\n",
                                 program.name, program.operands, program.summary);
  for (const Command* command : program.commands) {
    page += std::format("  {:11}  {}\n", command->name, command->summary);
  }
  return std::format("{0}\n{1}{2}\nSee '{3} help COMMAND' for its options, or 'man {3}'.\n", page,
                     program.details, examples(program.examples), program.name);
}

std::string help_page(const Program& program, const Command& command) {
  std::string page = std::format("Usage: {} {}\n\n{}.\n{}\nOptions:\n", program.name,
                                 usage(command), command.summary, command.details);
  for (const Option* option : options_of(command)) page += option_row(*option);
  return page + examples(command.examples);
}

std::string usage(const Command& command) {
  return std::format("{}{}{}{}", command.name, std::empty(command.options) ? "" : " [OPTION...]",
                     command.operands.usage.empty() ? "" : " ", command.operands.usage);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line);
  return lines;
}

std::string replace_each(std::string_view text,
                         std::initializer_list<std::pair<char, std::string_view>> replacements) {
  std::string result;
  for (const char& c : text) {
    const auto* found = std::ranges::find(replacements, c, [](auto& pair) { return pair.first; });
    result += found == replacements.end() ? std::string_view(&c, 1) : found->second;
  }
  return result;
}

const Command kVersion{
    .name = "version",
    .operands = {"", 0, 0},
    .options = {},
    .summary = "Print the version",
    .details = "",
    .examples = "",
    .run = run_version,
};

const Command kHelp{
    .name = "help",
    .operands = {"[COMMAND]", 0, 1},
    .options = {&kMan},
    .summary = "List the commands, or describe one",
    .details = "",
    .examples = "",
    .run = run_help,
};

}  // namespace canon::cli
