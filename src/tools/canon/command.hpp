// What a subcommand is. Parsing and help are both driven by these descriptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace canon::cli {

class Arguments;

enum class Exit : std::uint8_t { success = 0, found = 1, error = 2 };

struct Option {
  const char* name;        // without the dashes
  char letter;             // of the short form, or 0
  std::string_view value;  // what help calls its value; empty if it takes none
  std::string_view help;
};

struct Operands {
  static constexpr std::size_t kAny = SIZE_MAX;

  std::string_view usage;  // "PATH [FILE]"
  std::size_t least;
  std::size_t most;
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

// All commands, in the order that help lists them.
std::span<const Command* const> commands();

// Throws a Failure if there is none of this name.
const Command& find_command(std::string_view name);

// convert.cpp
extern const Command kEncode, kDecode, kFmt, kJcs;
// hash.cpp
extern const Command kHash, kUniq;
// query.cpp
extern const Command kCheck, kDiff, kGet;
// ../conform/
extern const Command kInspect, kConform;
// help.cpp
extern const Command kVersion, kHelp;

}  // namespace canon::cli
