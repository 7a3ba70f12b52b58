#include "tools/conform/run.hpp"

#include <atomic>
#include <cstdio>
#include <format>
#include <future>
#include <map>

#include "tools/common/descriptor.hpp"

namespace canon::conform {
namespace {

using Cause = Finding::Cause;

// The lowest level at which the answer is wrong.
std::optional<Level> fault_in(const Answer& got, const Question& question) {
  const Answer& expected = question.expected;
  if (question.may_refuse && got.kind == Answer::Kind::refusal) return std::nullopt;
  if (got.kind != expected.kind || got.content != expected.content) return question.level;
  if (expected.offset && got.offset != expected.offset) return Level::exact;
  return std::nullopt;
}

Outcome not_run(Case one, Cause cause) {
  const Level lowest = one.questions.front().level;
  return {std::move(one), {{cause, lowest}}};
}

bool was_killed(const Outcome& outcome) {
  return outcome.verdict() == Verdict::fail &&
         std::ranges::any_of(outcome.findings, [](const Finding& finding) {
           return finding.got.kind == Answer::Kind::killed;
         });
}

std::string in_words(const Finding& finding, const Case& tested) {
  switch (finding.cause) {
    case Cause::wrong_answer: return tested.known_failure ? "failed, as known" : "failed";
    case Cause::unexpected_pass: return "passed unexpectedly";
    case Cause::not_offered:
      return std::format("skipped, as {} is not offered",
                         name(tested.questions[finding.question].operation));
    case Cause::filtered: return "filtered out by --only";
    case Cause::gave_up: break;
  }
  return std::format("skipped after {} had to be killed", Runner::kMostKilled);
}

// A count on a terminal's last line, erased in the end.
class ProgressLine {
 public:
  explicit ProgressLine(std::size_t total) : total_(total) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (wanted_) std::fprintf(stderr, "\r%40s\r", "");
  }

  void show(std::size_t done) const {
    if (wanted_ && done % 8 == 0) std::fprintf(stderr, "\rcase %zu of %zu", done, total_);
  }

 private:
  std::size_t total_;
  bool wanted_ = os::Descriptor::standard_error().is_terminal();
};

}  // namespace

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

const Finding* Outcome::find(Cause cause) const {
  const auto found = std::ranges::find(findings, cause, &Finding::cause);
  return found == findings.end() ? nullptr : &*found;
}

Verdict Outcome::verdict() const {
  if (find(Cause::wrong_answer) != nullptr) {
    return tested.known_failure ? Verdict::known_failure : Verdict::fail;
  }
  if (find(Cause::unexpected_pass) != nullptr) return Verdict::fail;
  return findings.empty() ? Verdict::pass : Verdict::skip;
}

std::string Outcome::skip_reason() const { return in_words(findings.front(), tested); }

Outcome Runner::run(Case one) const {
  Outcome outcome{std::move(one)};
  const std::vector<Question>& questions = outcome.tested.questions;
  // A case may be listed for a fault above the level, so only all its answers can clear it.
  bool must_fail = outcome.tested.known_failure;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (questions[i].level > level && !must_fail) continue;
    Answer got = adapter.ask(questions[i]);
    const Answer::Kind kind = got.kind;
    if (kind != Answer::Kind::not_offered) outcome.answered = true;
    const auto fault = fault_in(got, questions[i]);
    if (fault && kind != Answer::Kind::not_offered) must_fail = false;
    if (!fault || *fault > level) continue;
    const Cause cause =
        kind == Answer::Kind::not_offered ? Cause::not_offered : Cause::wrong_answer;
    outcome.findings.push_back({cause, *fault, i, std::move(got)});
    if (kind == Answer::Kind::killed) break;
  }
  if (must_fail && outcome.findings.empty()) {
    outcome.findings.push_back({Cause::unexpected_pass, questions.front().level});
  }
  return outcome;
}

std::vector<Outcome> Runner::run(std::vector<Case> cases) const {
  std::erase_if(cases, [&](const Case& one) { return one.questions.front().level > level; });
  std::vector<Outcome> outcomes(cases.size());
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> killed = 0;
  const ProgressLine progress(cases.size());
  const auto work = [&] {
    for (std::size_t i = next++; i < cases.size(); i = next++) {
      progress.show(i);
      if (!cases[i].selected || killed >= kMostKilled) {
        const Cause cause = cases[i].selected ? Cause::gave_up : Cause::filtered;
        outcomes[i] = not_run(std::move(cases[i]), cause);
      } else {
        outcomes[i] = run(std::move(cases[i]));
        if (was_killed(outcomes[i])) ++killed;
      }
    }
  };
  std::vector<std::future<void>> workers(std::min(jobs, cases.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return outcomes;
}

std::string Run::obstacles(Level level) const {
  if (!cannot_earn.empty()) return cannot_earn;
  if (level > checked) return "not checked";
  std::map<std::string, std::size_t> tally;
  for (const Outcome& outcome : outcomes) {
    const auto found = std::ranges::find(outcome.findings, level, &Finding::level);
    if (found != outcome.findings.end()) ++tally[in_words(*found, outcome.tested)];
  }
  std::string words;
  for (const auto& [what, cases] : tally) {
    words += (words.empty() ? "" : "; ") + counted(cases, "case") + ' ' + what;
  }
  return words;
}

std::optional<Level> Run::earned() const {
  std::optional<Level> highest;
  for (const Level level : levels_of(form)) {
    if (!obstacles(level).empty()) break;
    highest = level;
  }
  return highest;
}

std::size_t Run::count(Verdict verdict) const {
  return std::ranges::count(outcomes, verdict, &Outcome::verdict);
}

}  // namespace canon::conform
