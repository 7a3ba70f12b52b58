#include "tools/conform/fuzz.hpp"

#include <canon/convert.hpp>
#include <canon/writer.hpp>

#include <format>
#include <set>

#include "tools/conform/fuzz_inputs.hpp"

namespace canon::conform {
namespace {

constexpr std::uint64_t kRound = 500;
constexpr std::size_t kMostDivergences = 5;
constexpr std::size_t kShrinkTries = 400;

Case case_for(const Buffer& vector, const Runner& runner) {
  return case_of(*view(vector), runner.form, "");
}

// What divergences with one cause are likely to share; empty if there is none.
std::string symptom(const Outcome& outcome) {
  const Finding* const wrong = outcome.find(Finding::Cause::wrong_answer);
  if (wrong == nullptr) return {};
  const Question& question = outcome.tested.questions[wrong->question];
  const auto sort_of = [](const Answer& answer) {
    return answer.kind == Answer::Kind::result ? "result" : answer.content;
  };
  return std::format("{} {} {} {}", name(question.operation), name(question.level),
                     sort_of(question.expected), sort_of(wrong->got));
}

class Divergences {
 public:
  Divergences(const Runner& runner, FuzzInputs& inputs) : runner_(runner), inputs_(inputs) {
    vectors_.begin_array();
  }

  void consider(Outcome outcome, std::uint64_t index) {
    if (outcome.verdict() != Verdict::fail || found_.size() == kMostDivergences) return;
    if (!symptoms_.insert(symptom(outcome)).second) return;
    Buffer vector = shrunk(outcome, index);
    // An adapter that answers differently each time must not lose its failure to the shrinking.
    if (Outcome again = runner_.run(case_for(vector, runner_)); again.verdict() == Verdict::fail) {
      outcome = std::move(again);
    } else {
      vector = inputs_.vector(index);
    }
    vectors_.value(*view(vector));
    found_.push_back(std::move(outcome));
  }

  [[nodiscard]] const std::vector<Outcome>& found() const { return found_; }
  std::string file() {
    return *to_text(vectors_.end_array().finish()->bytes(), Layout::pretty) + '\n';
  }

 private:
  Buffer shrunk(const Outcome& outcome, std::uint64_t index) {
    const Finding& wrong = *outcome.find(Finding::Cause::wrong_answer);
    const Operation operation = outcome.tested.questions[wrong.question].operation;
    const auto still_fails = [&, wanted = symptom(outcome)](const Buffer& vector) {
      Case candidate = case_for(vector, runner_);
      std::erase_if(candidate.questions,
                    [&](const Question& question) { return question.operation != operation; });
      return symptom(runner_.run(std::move(candidate))) == wanted;
    };
    // Each try at a hang would take the whole time-out.
    const std::size_t tries = wrong.got.kind == Answer::Kind::killed ? 0 : kShrinkTries;
    return inputs_.shrunk(index, still_fails, tries);
  }

  const Runner& runner_;
  FuzzInputs& inputs_;
  std::set<std::string> symptoms_;
  std::vector<Outcome> found_;
  Writer vectors_;
};

}  // namespace

FuzzResult fuzz(const Runner& runner, std::uint64_t count, std::uint64_t seed) {
  const auto inputs = FuzzInputs::make(runner.form, runner.level, seed);
  Divergences divergences(runner, *inputs);
  Outcome all;  // the first that did not pass stands for them all
  std::uint64_t done = 0;
  while (done < count && divergences.found().empty()) {
    std::vector<Case> round;
    for (std::uint64_t i = done; i < std::min(count, done + kRound); ++i) {
      round.push_back(case_for(inputs->vector(i), runner));
    }
    for (Outcome& outcome : runner.run(std::move(round))) {
      if (all.findings.empty()) all = outcome;
      divergences.consider(std::move(outcome), done++);
    }
  }
  const std::string tried = std::format("{} of seed {}", counted(done, "input"), seed);
  Run run{divergences.found(), runner.form, runner.level, Run::kNotBuiltIn};
  run.remark = "Compared with libcanon: " + tried + ".";
  if (!run.outcomes.empty()) return {run, divergences.file()};
  all.tested.id = "fuzz";
  all.tested.description = tried;
  run.outcomes.push_back(all);
  return {run, ""};
}

}  // namespace canon::conform
