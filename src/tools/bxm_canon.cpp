// bxm-canon: the one place that knows the commands of both canon/ and conform/.
#include <array>

#include "tools/canon/commands.hpp"
#include "tools/conform/conform.hpp"

int main(int count, char** words) {
  using namespace canon::cli;
  static constexpr std::array kCommands{
      &kHash, &kEncode, &kDecode,  &kFmt,     &kJcs,         &kCheck,   &kDiff,
      &kGet,  &kUniq,   &kInspect, &kConform, &kCompletions, &kVersion, &kHelp,
  };
  static constexpr Program kProgram{
      .name = "bxm-canon",
      .operands = "[FILE...]",
      .summary = "Give each JSON value exactly one encoding, and so one hash",
      .commands = kCommands,
      .details =
          "FILE is standard input if it is absent or '-'. The exit status is 0 for success,\n"
          "1 if a check fails, values differ or a path is absent, and 2 for an error.\n",
      .examples =
          "echo '{\"b\": 1, \"a\": 2}' | bxm-canon hash --text\n"
          "bxm-canon encode order.json -o order.canon\n"
          "bxm-canon uniq events.jsonl\n",
      .after_version = " (format 1)",
  };
  return kProgram.run(count, words);
}
