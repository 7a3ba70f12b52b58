// bxm-canon: the one place that knows the commands of both canon/ and conform/.
#include <array>

#include "tools/canon/commands.hpp"
#include "tools/common/system.hpp"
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
          "FILE is standard input if it is absent or '-'. Text may be in gzip or zstd.\n"
          "A PATH is JSONPath without filters, as in '$.items[*].id'. The exit status is\n"
          "1 if a check fails, values differ or a path is absent, and 2 for an error.\n",
      .examples =
          "echo '{\"b\": 1, \"a\": 2}' | bxm-canon hash --text\n"
          "bxm-canon encode order.json -o order.canon\n"
          "bxm-canon uniq --without '$.time' events.jsonl\n",
      .after_version = " (format 1)",
  };
  canon::os::make_threads_light();
  return kProgram.run(count, words);
}
