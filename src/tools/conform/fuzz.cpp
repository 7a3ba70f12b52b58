#include "tools/conform/fuzz.hpp"

#include <canon/convert.hpp>
#include <canon/writer.hpp>

#include <set>

#include "tools/conform/mutator.hpp"

namespace canon::conform {
namespace {

constexpr std::uint64_t kBatch = 500;
constexpr std::size_t kMostDivergences = 5;
constexpr std::size_t kShrinkTries = 400;

Case case_for(Bytes input) {
  const Buffer vector = vector_of(input, "", "");
  return case_of(*view(vector), "");
}

// What divergences with one cause are likely to share; empty if there is none.
std::string symptom(const Outcome& outcome) {
  const Finding* const wrong = outcome.find(Finding::Cause::wrong_answer);
  if (wrong == nullptr) return {};
  const Question& question = outcome.tested.questions[wrong->question];
  const auto sort_of = [](const Answer& answer) {
    return answer.kind == Answer::Kind::result ? "result" : answer.content;
  };
  return name(question.operation) + (' ' + sort_of(question.expected)) + ' ' + sort_of(wrong->got);
}

Buffer shrunk_input(const Runner& runner, const Outcome& outcome) {
  const Finding& wrong = *outcome.find(Finding::Cause::wrong_answer);
  const Operation operation = outcome.tested.questions[wrong.question].operation;
  const auto still_fails = [&, wanted = symptom(outcome)](Bytes input) {
    Case candidate = case_for(input);
    std::erase_if(candidate.questions,
                  [&](const Question& question) { return question.operation != operation; });
    return symptom(runner.run(std::move(candidate))) == wanted;
  };
  // Each try at a hang would take the whole time-out.
  const std::size_t tries = wrong.got.kind == Answer::Kind::runaway ? 0 : kShrinkTries;
  return shrink(as_bytes(outcome.tested.questions.front().input), still_fails, tries);
}

class Divergences {
 public:
  Divergences(const Runner& runner, std::uint64_t seed) : runner_(runner), seed_(seed) {
    vectors_.begin_array();
  }

  void consider(Outcome outcome, std::uint64_t index) {
    if (outcome.verdict() != Verdict::fail || found_.size() == kMostDivergences) return;
    if (!symptoms_.insert(symptom(outcome)).second) return;
    const Buffer input = shrunk_input(runner_, outcome);
    // An adapter that answers differently each time must not lose its failure to the shrinking.
    if (Outcome again = runner_.run(case_for(input)); again.verdict() == Verdict::fail) {
      outcome = std::move(again);
    }
    outcome.tested.id = "fuzz-" + std::to_string(seed_) + '-' + std::to_string(index);
    outcome.tested.description = "a divergence from libcanon";
    const Buffer vector = vector_of(as_bytes(outcome.tested.questions.front().input),
                                    outcome.tested.id, outcome.tested.description);
    vectors_.value(*view(vector));
    found_.push_back(std::move(outcome));
  }

  [[nodiscard]] const std::vector<Outcome>& found() const { return found_; }
  std::string file() {
    return *to_text(vectors_.end_array().finish()->bytes(), Layout::pretty) + '\n';
  }

 private:
  const Runner& runner_;
  std::uint64_t seed_;
  std::set<std::string> symptoms_;
  std::vector<Outcome> found_;
  Writer vectors_;
};

}  // namespace

Fuzzed fuzz(const Runner& runner, std::uint64_t inputs, std::uint64_t seed) {
  Mutator mutator(seed);
  Divergences divergences(runner, seed);
  Outcome all;  // the first that did not pass stands for them all
  std::uint64_t done = 0;
  while (done < inputs && divergences.found().empty()) {
    std::vector<Case> batch;
    for (std::uint64_t i = done; i < std::min(inputs, done + kBatch); ++i) {
      batch.push_back(case_for(mutator.input(i)));
    }
    for (Outcome& outcome : runner.run(std::move(batch))) {
      if (all.findings.empty()) all = outcome;
      divergences.consider(std::move(outcome), done++);
    }
  }
  const std::string tried = counted(done, "input") + " of seed " + std::to_string(seed);
  Run run{divergences.found(), runner.level, Run::kNotBuiltIn};
  run.remark = "Compared with libcanon: " + tried + ".";
  if (!run.outcomes.empty()) return {run, divergences.file()};
  all.tested.id = all.tested.rule = "fuzz";
  all.tested.description = tried;
  run.outcomes.push_back(all);
  return {run, ""};
}

}  // namespace canon::conform
