#include "tools/common/help.hpp"

#include <canon/types.hpp>

#include <format>
#include <ranges>

#include "tools/common/arguments.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {
namespace {

std::string option_row(const Option& option) {
  const std::string letter = option.letter != 0 ? std::format("-{},", option.letter) : "";
  return std::format("  {:3} {:16}  {}\n", letter,
                     std::format("{} {}", spelled(option), option.value), option.help);
}

std::string examples(std::string_view lines) {
  std::string section = lines.empty() ? "" : "\nExamples:\n";
  for (const auto line : std::views::split(lines, '\n')) {
    if (!line.empty()) section += std::format("  {}\n", std::string_view(line));
  }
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
  Output()
      .write(names.empty() ? overview(program) : help_page(program, program.find(names.front())))
      .finish();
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
  std::string page = std::format("Usage: {} {}{}{}{}\n\n{}.\n{}\nOptions:\n", program.name,
                                 command.name, std::empty(command.options) ? "" : " [OPTION...]",
                                 command.operands.usage.empty() ? "" : " ", command.operands.usage,
                                 command.summary, command.details);
  for (const Option* option : command.options) page += option_row(*option);
  return page + option_row(kHelpOption) + examples(command.examples);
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
    .options = {},
    .summary = "List the commands, or describe one",
    .details = "",
    .examples = "",
    .run = run_help,
};

}  // namespace canon::cli
