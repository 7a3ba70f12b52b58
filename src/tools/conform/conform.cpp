// conform: the command line of the conformance runner.
#include "tools/conform/conform.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>

#include "tools/common/arguments.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/files.hpp"
#include "tools/common/host.hpp"
#include "tools/common/output.hpp"
#include "tools/common/system.hpp"
#include "tools/conform/fuzz.hpp"
#include "tools/conform/report.hpp"

namespace canon::cli {
namespace {

using namespace conform;

constexpr Option kClaim{"claim", 0, "LEVEL", "exit with 0 only if this level is earned"};
constexpr Option kLevel{"level", 0, "LEVEL", "check no higher (default: the claim, or exact)"};
constexpr Option kOnly{"only", 0, "PATTERN", "run this id or rule; repeatable, * is wild"};
constexpr Option kKnown{"known-failures", 0, "FILE", "ids, one a line, that must fail"};
constexpr Option kVectors{"vectors", 0, "FILE", "run these in place of the built-in vectors"};
constexpr Option kFuzz{"fuzz", 0, "N", "compare with libcanon on N damaged inputs"};
constexpr Option kSeed{"seed", 0, "S", "which inputs those are (default: any)"};
constexpr Option kSave{"save", 0, "FILE", "for divergences (default: divergences-S.json)"};
constexpr Option kJson{"json", 0, "FILE", "write a JSON report"};
constexpr Option kJunit{"junit", 0, "FILE", "write a JUnit report"};
constexpr Option kTimeout{"timeout", 0, "SECONDS", "for each run of CMD (default: 10)"};
constexpr Option kProcesses{"jobs", 'j', "N", "runs of CMD at once (default: all cores)"};

std::optional<Level> level(const Arguments& arguments, const Option& option) {
  const auto word = arguments.value(option);
  if (!word) return std::nullopt;
  for (const Level each : kLevels) {
    if (*word == name(each)) return each;
  }
  arguments.refuse(spelled(option) + " takes bytes, text or exact, not " + quoted(*word));
}

std::uint64_t seed(const Arguments& arguments) {
  const auto word = arguments.value(kSeed);
  if (!word) return os::random_bits() % 1'000'000'000;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word->begin(), word->end(), number);
  if (error != std::errc() || end != word->end()) {
    arguments.refuse("--seed takes a whole number, not " + quoted(*word));
  }
  return number;
}

// The same for every spelling of a file's name.
std::string place_of(std::string_view path) {
  if (path == "-") return "-";
  try {
    return os::resolve(os::working_folder(), std::string(path)).path;
  } catch (const std::system_error&) {
    return std::string(path);  // a folder above the working one may be closed to us
  }
}

void refuse_conflicts(const Arguments& arguments) {
  const bool fuzzing = arguments.has(kFuzz);
  for (const Option* option : {&kClaim, &kOnly, &kKnown, &kVectors}) {
    if (fuzzing && arguments.has(*option)) {
      arguments.refuse(spelled(*option) + " is for vectors, which --fuzz does not run");
    }
  }
  for (const Option* option : {&kSeed, &kSave}) {
    if (!fuzzing && arguments.has(*option)) arguments.refuse(spelled(*option) + " needs --fuzz");
  }
  std::vector<std::string_view> files = arguments.values(kVectors);
  if (const auto known = arguments.value(kKnown)) files.push_back(*known);
  std::erase(files, "-");
  for (const Option* option : {&kJson, &kJunit, &kSave}) {
    const auto path = arguments.value(*option);
    if (!path) continue;
    if (option == &kSave && path == "-") {
      arguments.refuse(spelled(*option) + " needs a file name");
    }
    const auto is_same = [&](std::string_view file) { return place_of(file) == place_of(*path); };
    if (std::ranges::any_of(files, is_same)) {
      arguments.refuse(quoted(*path) + " is named for two purposes");
    }
    files.push_back(*path);
  }
}

Run run_vectors(const Arguments& arguments, const Runner& runner) {
  const bool built_in = !arguments.has(kVectors);
  std::vector<Case> cases = built_in ? built_in_cases() : read_cases(arguments.values(kVectors));
  select(cases, arguments.values(kOnly));
  if (const auto path = arguments.value(kKnown)) mark_known_failures(cases, *path);
  return {runner.run(std::move(cases)), runner.level, built_in ? "" : Run::kNotBuiltIn};
}

// A long run must not lose all its results to one that cannot be written.
class Results {
 public:
  bool write(std::string_view path, const std::string& content) {
    try {
      Output(path).write(content).finish();
      return true;
    } catch (const std::system_error& error) {
      report(error);
      complete_ = false;
      return false;
    }
  }

  [[nodiscard]] bool complete() const { return complete_; }

 private:
  bool complete_ = true;
};

Run run_fuzz(const Arguments& arguments, const Runner& runner, Invocation& invocation,
             Results& results) {
  const std::uint64_t chosen = seed(arguments);
  auto [run, vectors] = fuzz(runner, *arguments.count(kFuzz, INT64_MAX), chosen);
  if (!vectors.empty()) {
    const std::string usual = "divergences-" + std::to_string(chosen) + ".json";
    const std::string path(arguments.value(kSave).value_or(usual));
    const char* const fate = results.write(path, vectors) ? "are" : "could not be";
    run.remark += std::string(" Divergences ") + fate + " saved in " + printable(path) + '.';
    invocation.options.insert(invocation.options.end(), {spelled(kVectors), path});
  }
  return run;
}

void write_reports(const Arguments& arguments, const Run& run, const Invocation& invocation,
                   Results& results) {
  const auto json = arguments.value(kJson);
  const auto junit = arguments.value(kJunit);
  if (json != "-" && junit != "-") {
    const bool every_failure = arguments.has(kOnly) || arguments.has(kFuzz);
    results.write("-", text_report(run, invocation, every_failure));
  }
  if (json) results.write(*json, json_report(run, invocation));
  if (junit) results.write(*junit, junit_report(run, invocation));
}

// An adapter that offers no operation has shown nothing.
bool succeeded(const Run& run, std::optional<Level> claim) {
  if (run.count(Verdict::fail) > 0) return false;
  return claim ? run.earned() >= claim : std::ranges::any_of(run.outcomes, &Outcome::answered);
}

Exit run_conform(const Arguments& arguments) {
  refuse_conflicts(arguments);
  const auto claim = level(arguments, kClaim);
  const auto& words = arguments.operands();
  const Runner runner{{{words.begin(), words.end()},
                       std::chrono::seconds(arguments.count(kTimeout, 86'400).value_or(10))},
                      level(arguments, kLevel).value_or(claim.value_or(Level::exact)),
                      arguments.count(kProcesses, 256).value_or(os::usable_cores())};
  Invocation invocation{{}, runner.adapter.command};
  for (const Option* option : {&kVectors, &kTimeout, &kLevel}) {
    for (const std::string_view value : arguments.values(*option)) {
      invocation.options.insert(invocation.options.end(), {spelled(*option), std::string(value)});
    }
  }
  Results results;
  const Run run = arguments.has(kFuzz) ? run_fuzz(arguments, runner, invocation, results)
                                       : run_vectors(arguments, runner);
  write_reports(arguments, run, invocation, results);
  if (!results.complete()) return Exit::error;
  return succeeded(run, claim) ? Exit::success : Exit::found;
}

}  // namespace

const Command kConform{
    .name = "conform",
    .operands = {"-- CMD...", 1, Operands::kAny},
    .options = {&kClaim, &kLevel, &kOnly, &kKnown, &kVectors, &kFuzz, &kSeed, &kSave, &kJson,
                &kJunit, &kTimeout, &kProcesses},
    .summary = "Test an implementation of the format",
    .details =
        "Runs 'CMD hash', 'CMD encode' and 'CMD decode' on built-in vectors, given on\n"
        "standard input. CMD exits with 0 and prints what bxm-canon would; or with 1 or 2\n"
        "and 'CODE at byte N' on standard error; or with 3 if it lacks the operation.\n"
        "\n"
        "The levels are bytes (hash), text (also encode and decode) and exact (also the\n"
        "offsets). Exits with 1 if a case fails or the claim is not proven.\n",
    .examples =
        "bxm-canon conform --only R11 -- bxm-canon\n"
        "bxm-canon conform --fuzz 20 --seed 7 -- bxm-canon\n",
    .run = run_conform,
};

}  // namespace canon::cli
