#include <canon/types.hpp>

#include <algorithm>
#include <span>
#include <string>

#include "tools/common/descriptor.hpp"
#include "tools/common/host.hpp"
#include "tools/common/interrupts.hpp"
#include "tools/memo/commands.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {
namespace {

constexpr std::string_view kHelp =
    R"(bxm-memo runs a command once, then restores its outputs while its inputs stay the same.

  bxm-memo run -i 'proto/**/*.proto' -i gen.sh -o gen -- ./gen.sh

Commands:
  run [FLAGS] -- CMD...      restore and replay, or run CMD (with no shell) and store
  explain [FLAGS] -- CMD...  say hit or miss, with every reason; change nothing
  list                       show the stored results, newest first
  gc [LIMITS]                drop the least recently used results
  clear                      drop all results
  version, help

Flags of run and explain:
  -i, --in PATH      an input: a file, a folder, or a quoted pattern with * ? [..] **
  -o, --out PATH     an output below the working folder; at least one
  -e, --env NAME     an environment variable that the result depends on
  -n, --name NAME    the job's name, for messages and for comparing with its last run
  --salt TEXT        anything else that the result depends on
  --no-stdin         give CMD an empty standard input
  --lock-wait AGE    how long to wait for a run with overlapping outputs (1h)

Limits of gc, which drops what was not used for 30 days if it has neither:
  --older-than AGE   such as 90s, 1h30m or 30d
  --max-size SIZE    such as 500M or 2G

Flags of every command:
  --cache DIR        else $BXM_MEMO_CACHE, else bxm-memo in the user's cache folder
  -q, --quiet        print no status; recovered files, damage and errors are still reported

-i, -o, -e and --salt may be repeated. run exits with 0 on a hit and else as CMD does; explain
with 0 for a hit and 1 for a miss. Memo's own failures exit with 125. See also: man bxm-memo.
)";

int help(const Options&) {
  os::Descriptor::standard_output().write(kHelp);
  return 0;
}

int show_version(const Options&) {
  os::Descriptor::standard_output().write(std::string("bxm-memo ") + version() + '\n');
  return 0;
}

struct Command {
  std::string_view name;
  Takes takes;
  int (*perform)(const Options&);
};

constexpr Command kCommands[] = {
    {"run", Takes::job, run},
    {"explain", Takes::job, explain},
    {"list", Takes::nothing, list},
    {"gc", Takes::limits, collect_garbage},
    {"clear", Takes::nothing, clear},
    {"version", Takes::nothing, show_version},
    {"--version", Takes::nothing, show_version},
};

int dispatch(std::span<char* const> arguments) {
  if (arguments.empty()) {
    os::Descriptor::standard_error().write(kHelp);
    return kOwnFailure;
  }
  const std::string name = arguments[0];
  if (name == "help" || name == "--help" || name == "-h") return help({});
  const auto* const command = std::find_if(std::begin(kCommands), std::end(kCommands),
                                           [&](const Command& row) { return row.name == name; });
  if (command == std::end(kCommands)) {
    throw Failure("unknown command '" + name + "'; see bxm-memo help");
  }
  const Options options = parse_options(arguments.subspan(1), command->takes);
  return options.help ? help(options) : command->perform(options);
}

}  // namespace
}  // namespace canon::memo

int main(int count, char** arguments) {
  using namespace canon;
  try {
    os::fill_standard_streams();
    os::exit_on_interrupt();
    return memo::dispatch({arguments + std::min(count, 1), arguments + count});
  } catch (const memo::Interrupted& interrupted) {
    return 128 + interrupted.signal;
  } catch (const std::exception& failure) {
    memo::say(failure.what());
    return memo::kOwnFailure;
  }
}
