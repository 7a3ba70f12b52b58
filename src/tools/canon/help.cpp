#include "tools/canon/help.hpp"

#include <canon/types.hpp>

#include "tools/canon/arguments.hpp"
#include "tools/canon/output.hpp"

namespace canon::cli {
namespace {

constexpr std::string_view kIntroduction =
    R"(Usage: bxm-canon COMMAND [OPTION...] [FILE...]

Gives each JSON value exactly one encoding, and so one hash.

Commands:
)";

constexpr std::string_view kConclusion = R"(
FILE is standard input if it is absent or '-'. The exit status is 0 for success,
1 if a check fails, values differ or a path is absent, and 2 for an error.

Examples:
  echo '{"b": 1, "a": 2}' | bxm-canon hash --text
  bxm-canon encode order.json -o order.canon
  bxm-canon uniq events.jsonl

See 'bxm-canon help COMMAND' for its options, or 'man bxm-canon'.
)";

std::string row(std::string left, std::size_t width, std::string_view right) {
  left.resize(std::max(width, left.size() + 2), ' ');
  return "  " + left.append(right) + '\n';
}

std::string option_row(const Option& option) {
  std::string left = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "    ";
  left.append("--").append(option.name).append(" ").append(option.value);
  return row(left, 22, option.help);
}

std::string indented(std::string_view lines) {
  std::string result;
  for (const char c : lines) {
    if (result.empty() || result.back() == '\n') result += "  ";
    result += c;
  }
  return result;
}

Exit run_version(const Arguments& /*arguments*/) {
  Output().write("bxm-canon ").write(version()).write(" (format 1)\n").finish();
  return Exit::success;
}

Exit run_help(const Arguments& arguments) {
  const auto& names = arguments.operands();
  Output().write(names.empty() ? overview() : help_page(find_command(names.front()))).finish();
  return Exit::success;
}

}  // namespace

std::string overview() {
  std::string page(kIntroduction);
  for (const Command* command : commands()) {
    page += row(std::string(command->name), 10, command->summary);
  }
  return page.append(kConclusion);
}

std::string help_page(const Command& command) {
  std::string page = "Usage: bxm-canon ";
  page.append(command.name).append(std::empty(command.options) ? "" : " [OPTION...]");
  page.append(command.operands.usage.empty() ? "" : " ").append(command.operands.usage);
  page.append("\n\n").append(command.summary).append(".\n").append(command.details);
  page += "\nOptions:\n";
  for (const Option* option : command.options) page += option_row(*option);
  return page + option_row(kHelpOption) + "\nExamples:\n" + indented(command.examples);
}

const Command kVersion{
    .name = "version",
    .operands = {"", 0, 0},
    .options = {},
    .summary = "Print the version of the command and of the format",
    .details = "",
    .examples = "bxm-canon --version\n",
    .run = run_version,
};

const Command kHelp{
    .name = "help",
    .operands = {"[COMMAND]", 0, 1},
    .options = {},
    .summary = "List the commands, or describe one",
    .details = "",
    .examples = "bxm-canon help hash\n",
    .run = run_help,
};

}  // namespace canon::cli
