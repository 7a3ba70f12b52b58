// bxm-canon: the table of commands, and the way from a command line to one of them.
#include <array>

#include "tools/canon/arguments.hpp"
#include "tools/canon/failure.hpp"
#include "tools/canon/help.hpp"
#include "tools/canon/output.hpp"

namespace canon::cli {

std::span<const Command* const> commands() {
  // clang-format off
  static constexpr std::array kCommands{
      &kHash,
      &kEncode,
      &kDecode,
      &kFmt,
      &kJcs,
      &kCheck,
      &kDiff,
      &kGet,
      &kUniq,
      &kInspect,
      &kConform,
      &kVersion,
      &kHelp,
  };
  // clang-format on
  return kCommands;
}

const Command& find_command(std::string_view name) {
  if (name == "--help" || name == "-h") return kHelp;
  if (name == "--version" || name == "-V") return kVersion;
  for (const Command* command : commands()) {
    if (command->name == name) return *command;
  }
  const std::string problem = name.starts_with('-') ? "a command must come before " : "no command ";
  throw Failure(problem + quoted(name) + "; see 'bxm-canon help'");
}

namespace {

Exit run_command_line(std::span<char*> words) {
  if (words.size() < 2) {
    os::Descriptor::standard_error().write("bxm-canon: a command is needed\n\n" + overview());
    return Exit::error;
  }
  const Command& command = find_command(words[1]);
  const Arguments arguments(command, words.subspan(1));
  if (!arguments.has(kHelpOption)) return command.run(arguments);
  Output().write(help_page(command)).finish();
  return Exit::success;
}

}  // namespace
}  // namespace canon::cli

int main(int count, char** words) {
  using canon::cli::Exit;
  canon::os::fail_writes_past_size_limit();
  try {
    return static_cast<int>(canon::cli::run_command_line({words, words + count}));
  } catch (const std::exception& error) {
    canon::cli::report(error);
    return static_cast<int>(Exit::error);
  }
}
