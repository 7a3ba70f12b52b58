// Putting cases to an adapter, and judging what that proves.
#pragma once

#include "tools/conform/adapter.hpp"
#include "tools/conform/cases.hpp"

namespace canon::conform {

// From best to worst. A known failure is one that the user listed.
enum class Verdict : std::uint8_t { pass, skip, known_failure, fail };

// Something that keeps a case from passing, and the lowest level that it blocks.
struct Finding {
  enum class Cause : std::uint8_t { wrong_answer, unexpected_pass, not_offered, filtered, gave_up };

  Cause cause;
  Level level;
  std::size_t question = 0;  // its index in the case
  Answer got{};
};

struct Outcome {
  Case tested;
  std::vector<Finding> findings{};
  bool answered = false;  // whether the adapter did anything but decline

  [[nodiscard]] Verdict verdict() const;
  // The first with this cause, or null.
  [[nodiscard]] const Finding* find(Finding::Cause cause) const;
  // Why it was skipped, in a few words.
  [[nodiscard]] std::string skip_reason() const;
};

struct Runner {
  // An adapter that hangs would otherwise take hours to fail.
  static constexpr std::size_t kMostKilled = 10;

  Adapter& adapter;
  Form form;
  Level level;  // nothing above it is checked
  std::size_t jobs;

  [[nodiscard]] Outcome run(Case one) const;
  // In parallel, with the outcomes in the order of the cases.
  [[nodiscard]] std::vector<Outcome> run(std::vector<Case> cases) const;
};

struct Run {
  static constexpr const char* kNotBuiltIn = "only the built-in vectors earn a level";

  std::vector<Outcome> outcomes;
  Form form;
  Level checked;
  std::string cannot_earn{};  // why these cases prove no level; empty for the built-in ones
  std::string remark{};       // a line for the report

  // Why the level is not earned, apart from the levels below it; empty if nothing stands in the
  // way.
  [[nodiscard]] std::string obstacles(Level level) const;
  [[nodiscard]] std::optional<Level> earned() const;
  [[nodiscard]] std::size_t count(Verdict verdict) const;
};

// "1 case", "2 cases"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace canon::conform
