// The tables that describe a program's command line. Parsing and help are both driven by them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace canon::cli {

class Arguments;

// Any other status is written Exit{125}.
enum class Exit : std::uint8_t { success = 0, found = 1, error = 2 };

// An option is known by its address, so define each once, as a constant.
struct Option {
  const char* name;        // without the dashes
  char letter;             // of the short form, or 0
  std::string_view value;  // what help calls its value; empty if it takes none
  std::string_view help;
  bool may_be_empty = false;   // its value
  std::string_view choices{};  // "auto always never", if no other value is allowed
};

struct Operands {
  static constexpr std::size_t kAny = SIZE_MAX;

  std::string_view usage;  // "PATH [FILE]"
  std::size_t least;
  std::size_t most;
  // For "-- CMD...", where a stray word must not be taken for the start of the command.
  bool only_after_dashes = false;
  std::string_view choices{};  // to complete, in place of files
};

struct Command {
  std::string_view name;
  Operands operands;
  std::initializer_list<const Option*> options;
  std::string_view summary;   // one line
  std::string_view details;   // whole lines
  std::string_view examples;  // whole lines
  Exit (*run)(const Arguments&);
};

// A part of the man page. An empty line starts a paragraph.
struct Section {
  std::string_view title;
  std::string_view text;
};

struct Program {
  std::string_view name;
  std::string_view operands;                 // what follows "COMMAND [OPTION...]" in the usage
  std::string_view summary;                  // one line
  std::span<const Command* const> commands;  // in the order of help, with kVersion and kHelp
  std::string_view details;                  // whole lines
  std::string_view examples;                 // whole lines
  std::string_view after_version{};          // " (format 1)"
  Exit on_failure = Exit::error;
  std::span<const Section> manual{};  // what the man page has besides all of the help

  // Throws a Failure if there is no command of this name.
  [[nodiscard]] const Command& find(std::string_view word) const;

  // All of main(): runs the command that the words name, and reports any std::exception.
  [[nodiscard]] int run(int count, char** words) const;
};

extern const Command kCompletions, kVersion, kHelp;

}  // namespace canon::cli
