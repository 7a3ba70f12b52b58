// The way from a command line to one of a program's commands.
#include <format>

#include "tools/common/arguments.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/help.hpp"
#include "tools/common/host.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {
namespace {

Exit dispatch(const Program& program, std::span<char*> words) {
  if (words.size() < 2) {
    say("a command is needed");
    os::Descriptor::standard_error().write('\n' + overview(program));
    return program.on_failure;
  }
  const Command& command = program.find(words[1]);
  const Arguments arguments(program, command, words.subspan(1));
  if (!arguments.has(kHelpOption)) return command.run(arguments);
  Output().write(help_page(program, command)).finish();
  return Exit::success;
}

}  // namespace

const Command& Program::find(std::string_view word) const {
  if (word == "--help" || word == "-h") return kHelp;
  if (word == "--version" || word == "-V") return kVersion;
  for (const Command* command : commands) {
    if (command->name == word) return *command;
  }
  const char* const problem = word.starts_with('-') ? "a command must come before" : "no command";
  throw Failure(std::format("{} {}; see '{} help'", problem, quoted(word), name));
}

int Program::run(int count, char** words) const {
  set_program_name(name);
  os::fail_writes_past_size_limit();
  try {
    os::fill_standard_streams();
    return static_cast<int>(dispatch(*this, {words, words + count}));
  } catch (const std::exception& error) {
    report(error);
    return static_cast<int>(on_failure);
  }
}

}  // namespace canon::cli
