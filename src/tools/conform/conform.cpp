// conform: the command line of the conformance runner.
#include "tools/conform/conform.hpp"

#include <algorithm>
#include <charconv>
#include <format>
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

constexpr Option kForm{"form", 0, "NAME", "canon (default), jcs, matrix or tuf"};
constexpr Option kBatch{"batch", 0, "", "put all cases to one run of 'CMD batch'"};
constexpr Option kClaim{"claim", 0, "LEVEL", "exit with 0 only if this level is earned"};
constexpr Option kLevel{"level", 0, "LEVEL", "check no higher (default: the claim, or all)"};
constexpr Option kOnly{"only", 0, "PATTERN", "run this id or rule; repeatable, * is wild"};
constexpr Option kKnown{"known-failures", 0, "FILE", "ids, one a line, that must fail"};
constexpr Option kVectors{"vectors", 0, "FILE", "run these in place of the built-in vectors"};
constexpr Option kFuzz{"fuzz", 0, "N", "compare with libcanon on N generated inputs"};
constexpr Option kSeed{"seed", 0, "S", "which inputs those are (default: any)"};
constexpr Option kSave{"save", 0, "FILE", "for divergences (default: divergences-S.json)"};
constexpr Option kJson{"json", 0, "FILE", "write a JSON report"};
constexpr Option kJunit{"junit", 0, "FILE", "write a JUnit report"};
constexpr Option kTimeout{"timeout", 0, "SECONDS", "for each answer of CMD (default: 10)"};
constexpr Option kProcesses{"jobs", 'j', "N", "runs of CMD at once (default: cores; --batch: 1)"};

Form form_of(const Arguments& arguments) {
  const auto form = form_named(arguments.value(kForm).value_or("canon"));
  if (!form) arguments.refuse_value(kForm, "canon, jcs, matrix or tuf");
  return *form;
}

std::optional<Level> level(const Arguments& arguments, const Option& option, Form form) {
  const auto word = arguments.value(option);
  if (!word) return std::nullopt;
  if (const auto named = level_named(*word, form)) return named;
  const auto levels = levels_of(form);
  std::string choices = name(levels.front());
  for (const Level each : levels.subspan(1)) {
    choices += std::format("{}{}", each == levels.back() ? " or " : ", ", name(each));
  }
  arguments.refuse_value(option, choices);
}

std::uint64_t seed(const Arguments& arguments) {
  const auto word = arguments.value(kSeed);
  if (!word) return os::random_bits() % 1'000'000'000;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word->begin(), word->end(), number);
  if (error != std::errc() || end != word->end()) arguments.refuse_value(kSeed, "a whole number");
  return number;
}

// The same for every spelling of a file's name.
std::string place_of(std::string_view path) {
  if (path == "-") return "-";
  try {
    return os::resolve(os::working_folder(), std::string(path));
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
  std::vector<Case> cases =
      built_in ? built_in_cases(runner.form) : read_cases(arguments.values(kVectors), runner.form);
  select(cases, arguments.values(kOnly));
  if (const auto path = arguments.value(kKnown)) mark_known_failures(cases, *path);
  return {runner.run(std::move(cases)), runner.form, runner.level,
          built_in ? "" : Run::kNotBuiltIn};
}

// A long run must not lose all its results to one that cannot be written.
class ResultFiles {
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
             ResultFiles& results) {
  const std::uint64_t chosen = seed(arguments);
  auto [run, vectors] = fuzz(runner, *arguments.count(kFuzz, INT64_MAX), chosen);
  if (!vectors.empty()) {
    const std::string usual = std::format("divergences-{}.json", chosen);
    const std::string path(arguments.value(kSave).value_or(usual));
    const char* const fate = results.write(path, vectors) ? "are" : "could not be";
    run.remark += std::format(" Divergences {} saved in {}.", fate, printable(path));
    invocation.options.insert(invocation.options.end(), {spelled(kVectors), path});
  }
  return run;
}

void write_reports(const Arguments& arguments, const Run& run, const Invocation& invocation,
                   ResultFiles& results) {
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
  const Form form = form_of(arguments);
  const auto claim = level(arguments, kClaim, form);
  const bool batch = arguments.has(kBatch);
  const std::vector<std::string> command(arguments.operands().begin(), arguments.operands().end());
  Adapter adapter(
      {command, std::chrono::seconds(arguments.count(kTimeout, 86'400).value_or(10)), batch});
  const Runner runner{
      adapter, form,
      level(arguments, kLevel, form).value_or(claim.value_or(levels_of(form).back())),
      arguments.count(kProcesses, 256).value_or(batch ? 1 : os::usable_cores())};
  Invocation invocation{{}, command, batch};
  if (batch) invocation.options.push_back(spelled(kBatch));
  for (const Option* option : {&kForm, &kVectors, &kTimeout, &kLevel}) {
    for (const std::string_view value : arguments.values(*option)) {
      invocation.options.insert(invocation.options.end(), {spelled(*option), std::string(value)});
    }
  }
  ResultFiles results;
  const Run run = arguments.has(kFuzz) ? run_fuzz(arguments, runner, invocation, results)
                                       : run_vectors(arguments, runner);
  write_reports(arguments, run, invocation, results);
  adapter.finish();
  if (!results.complete()) return Exit::error;
  return succeeded(run, claim) ? Exit::success : Exit::found;
}

}  // namespace

const Command kConform{
    .name = "conform",
    .operands = {"-- CMD...", 1, Operands::kAny},
    .options = {&kForm, &kBatch, &kClaim, &kLevel, &kOnly, &kKnown, &kVectors, &kFuzz, &kSeed,
                &kSave, &kJson, &kJunit, &kTimeout, &kProcesses},
    .summary = "Test an implementation of Canon or of a JSON form",
    .details =
        "Runs 'CMD hash', 'CMD encode' and 'CMD decode' on built-in vectors, given on\n"
        "standard input. CMD exits with 0 and prints what bxm-canon would; or with 1 or 2\n"
        "and 'CODE at byte N' on standard error; or with 3 if it lacks the operation.\n"
        "The levels are bytes (hash), text (also encode and decode) and exact (also the\n"
        "offsets). Exits with 1 if a case fails or the claim is not proven.\n"
        "\n"
        "With --form it runs 'CMD fmt --form NAME', whose refusals need no message. The\n"
        "levels are output, refusal (of forbidden values) and, for jcs, strict (also of\n"
        "repeated keys and bad JSON).\n"
        "\n"
        "With --batch, CMD reads lines 'ID OPERATION HEX', where OPERATION is hash,\n"
        "encode, decode, the form or ping, and answers each with a line 'ID STATUS HEX':\n"
        "the exit status, and the output or the message.\n",
    .examples =
        "bxm-canon conform --only R11 -- bxm-canon\n"
        "bxm-canon conform --form jcs --only J2 -- bxm-canon\n"
        "bxm-canon conform --fuzz 20 --seed 7 -- bxm-canon\n",
    .run = run_conform,
};

}  // namespace canon::cli
