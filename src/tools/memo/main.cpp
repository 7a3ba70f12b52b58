// The command line of bxm-memo. Its help, man page and completions are made from these tables.
#include <array>
#include <ranges>

#include "tools/common/arguments.hpp"
#include "tools/common/interrupts.hpp"
#include "tools/memo/commands.hpp"
#include "tools/memo/tracer.hpp"

namespace canon::memo {
namespace {

using cli::Command;
using cli::Option;

constexpr Option kIn{"in", 'i', "PATH", "a further input: a file, a folder or a quoted pattern"};
constexpr Option kOut{"out", 'o', "PATH", "a file or folder that the job owns and must leave"};
constexpr Option kEnv{"env", 'e', "NAME", "a variable that always counts; takes *"};
constexpr Option kIgnoreEnv{"ignore-env", 0, "NAME", "a variable that does not count; takes *"};
constexpr Option kCleanEnv{"clean-env", 0, "", "give CMD only the basics and what -e names"};
constexpr Option kSalt{"salt", 0, "TEXT", "anything else that the result depends on", true};
constexpr Option kName{"name", 'n', "NAME", "the job's name, for messages and explaining a miss"};
constexpr Option kAllowNetwork{"allow-network", 0, "", "store even if CMD uses the network"};
constexpr Option kNoStdin{"no-stdin", 0, "", "give CMD an empty standard input"};
constexpr Option kForce{"force", 0, "", "drop the job's results and run CMD"};
constexpr Option kLockWait{"lock-wait", 0, "AGE", "how long to wait for an overlapping -o (1h)"};
constexpr Option kOlderThan{"older-than", 0, "AGE", "drop what was unused for 90s, 1h30m, 30d..."};
constexpr Option kMaxSize{"max-size", 0, "SIZE", "keep at most 500M, 2G..."};
constexpr Option kCache{"cache", 0, "DIR", "the cache folder"};
constexpr Option kQuiet{"quiet", 'q', "", "print only errors, damage and recovered files"};

template <int (*Perform)(const Options&)>
cli::Exit with_options(const cli::Arguments& given) {
  const auto strings = std::ranges::to<std::vector<std::string>>();
  const auto text = [&](const Option& option) {
    return std::optional<std::string>(given.value(option));
  };
  os::exit_on_interrupt();
  return static_cast<cli::Exit>(Perform({
      .cache = text(kCache),
      .quiet = given.has(kQuiet),
      .command = given.operands() | strings,
      .inputs = given.values(kIn) | strings,
      .outputs = given.values(kOut) | strings,
      .variables = given.values(kEnv) | strings,
      .ignored_variables = given.values(kIgnoreEnv) | strings,
      .salts = given.values(kSalt) | strings,
      .name = text(kName),
      .clean_environment = given.has(kCleanEnv),
      .allow_network = given.has(kAllowNetwork),
      .no_stdin = given.has(kNoStdin),
      .force = given.has(kForce),
      .lock_wait = given.age(kLockWait).value_or(std::chrono::hours(1)),
      .older_than = given.age(kOlderThan),
      .max_size = given.size(kMaxSize),
  }));
}

constexpr cli::Operands kCommandLine{"-- CMD...", 1, cli::Operands::kAny, true};
constexpr cli::Operands kNone{"", 0, 0};
constexpr std::initializer_list<const Option*> kJobOptions{
    &kIn,           &kOut,     &kEnv,   &kIgnoreEnv, &kCleanEnv, &kSalt, &kName,
    &kAllowNetwork, &kNoStdin, &kForce, &kLockWait,  &kCache,    &kQuiet};

const Command kRun{
    .name = "run",
    .operands = kCommandLine,
    .options = kJobOptions,
    .summary = "Restore what CMD would leave and print, or run it and store that",
    .details =
        "CMD runs with no shell, and is traced to learn what it reads and writes. The exit\n"
        "status is 0 on a hit, and otherwise that of CMD, or 128+N after signal N.\n"
        "-i, -o, -e, --ignore-env and --salt may be repeated.\n",
    .examples =
        "bxm-memo run -- pytest\n"
        "bxm-memo run -o dist --ignore-env 'GITHUB_*' -- npm run build\n",
    .run = with_options<run>,
};

const Command kExplain{
    .name = "explain",
    .operands = kCommandLine,
    .options = kJobOptions,
    .summary = "Say whether run would hit, or every reason why not",
    .details = "It changes no file. The exit status is 0 for a hit and 1 for a miss.\n",
    .examples = "bxm-memo explain -- pytest\n",
    .run = with_options<explain>,
};

const Command kList{
    .name = "list",
    .operands = kNone,
    .options = {&kCache, &kQuiet},
    .summary = "Show the stored results, with their hits and the time saved",
    .details = "",
    .examples = "",
    .run = with_options<list>,
};

const Command kGc{
    .name = "gc",
    .operands = kNone,
    .options = {&kOlderThan, &kMaxSize, &kCache, &kQuiet},
    .summary = "Drop the least recently used results",
    .details = "With no limit, it drops those unused for 30 days.\n",
    .examples = "bxm-memo gc --max-size 2G\n",
    .run = with_options<collect_garbage>,
};

const Command kClear{
    .name = "clear",
    .operands = kNone,
    .options = {&kCache, &kQuiet},
    .summary = "Drop all results",
    .details = "",
    .examples = "",
    .run = with_options<clear>,
};

constexpr std::array kCommands{&kRun,   &kExplain,          &kList,         &kGc,
                               &kClear, &cli::kCompletions, &cli::kVersion, &cli::kHelp};

constexpr std::array<cli::Section, 3> kManual{{
    {"ENVIRONMENT",
     "BXM_MEMO_CACHE is the cache folder, unless --cache is given.\n\n"
     "BXM_MEMO_MAX_SIZE is the size that the cache keeps itself under; 5G by default.\n"},
    {"FILES",
     "The default cache is bxm-memo in $XDG_CACHE_HOME or ~/.cache.\n\n"
     "Recovered files go to bxm-memo/recovery in $XDG_STATE_HOME or ~/.local/state.\n"},
    {"SEE ALSO", "bxm-canon(1), and docs/memo.md in the source of libcanon.\n"},
}};

constexpr cli::Program kProgram{
    .name = "bxm-memo",
    .operands = "[-- CMD...]",
    .summary = "Run a command once, then restore its result while all it read stays the same",
    .commands = kCommands,
    .details = "A failure of bxm-memo itself exits with 125.\n",
    .examples = "bxm-memo run -- npm run build\n",
    .on_failure = cli::Exit{kOwnFailure},
    .manual = kManual,
};

}  // namespace
}  // namespace canon::memo

int main(int count, char** words) {
  if (count > 0 && words[0] == canon::memo::kLauncherName) return canon::memo::launch(words);
  return canon::memo::kProgram.run(count, words);
}
