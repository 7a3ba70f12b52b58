#include "tools/conform/report.hpp"

#include <canon/convert.hpp>
#include <canon/writer.hpp>

#include <format>
#include <map>
#include <set>
#include <utility>

#include "tools/conform/built_in.hpp"

namespace canon::conform {
namespace {

const char* name(Verdict verdict) {
  return std::array{"pass", "skip", "known-failure", "fail"}[std::to_underlying(verdict)];
}

const char* level_earned(const Run& run) { return run.earned() ? name(*run.earned()) : "none"; }

std::string failures(const Run& run, const Invocation& invocation, bool every_failure) {
  constexpr std::size_t kScreenful = 5;
  std::string text;
  std::set<std::string_view> rules_shown;
  std::size_t hidden = 0;
  for (const Outcome& outcome : run.outcomes) {
    if (outcome.verdict() != Verdict::fail) continue;
    const Case& tested = outcome.tested;
    // An unexpected pass takes two lines, and its id is what the user needs.
    if (every_failure || tested.known_failure ||
        (rules_shown.size() < kScreenful && rules_shown.insert(tested.rule).second)) {
      text += printable(tested.id + " (" + tested.rule + ") " + tested.description) + '\n' +
              describe_failure(outcome, invocation) + '\n';
    } else {
      ++hidden;
    }
  }
  if (hidden == 0) return text;
  return text + counted(hidden, "more failure") + "; --only RULE shows all of a rule's.\n\n";
}

struct Tally {
  std::size_t failed = 0, known = 0, skipped = 0, in_part = 0, passed = 0;
  bool selected = false;

  void add(const Outcome& outcome) {
    const std::array counts{&passed, outcome.answered ? &in_part : &skipped, &known, &failed};
    ++*counts[std::to_underlying(outcome.verdict())];
    selected = selected || outcome.tested.selected;
  }

  [[nodiscard]] std::string row(std::string_view rule) const {
    std::string counts;
    for (const auto& [cases, what] : {std::pair{failed, " failed"},
                                      {known, " known to fail"},
                                      {skipped, " skipped"},
                                      {in_part, " right as far as offered"},
                                      {passed, " passed"}}) {
      if (cases > 0) counts += (counts.empty() ? "" : ", ") + std::to_string(cases) + what;
    }
    const char* const unfailed = skipped + in_part > 0 ? "SKIP" : "PASS";
    return std::format("{}  {:4} {:19} {}\n", failed + known > 0 ? "FAIL" : unfailed,
                       printable(rule), rule_title(rule), counts);
  }
};

std::string rule_table(const Run& run) {
  // Keyed by the title's address, for the order of the specification.
  std::map<std::pair<const char*, std::string_view>, Tally> rules;
  for (const Outcome& outcome : run.outcomes) {
    rules[{rule_title(outcome.tested.rule).data(), outcome.tested.rule}].add(outcome);
  }
  std::string text;
  for (const auto& [key, tally] : rules) {
    if (tally.selected) text += tally.row(key.second);
  }
  return text;
}

std::string level_table(const Run& run) {
  if (!run.cannot_earn.empty()) return "Level earned: none (" + run.cannot_earn + ")\n";
  std::string text;
  for (const Level level : levels_of(run.form)) {
    std::string state = run.obstacles(level);
    if (state.empty()) state = run.earned() >= level ? "earned" : "needs the levels before it";
    text += std::format("{:7} {}\n", name(level), state);
  }
  return text + "\nLevel earned: " + level_earned(run) + '\n';
}

// `text` is printable, which leaves only U+FFFE and U+FFFF of what XML forbids.
std::string xml(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kEscapes{
      {{"&", "&amp;"},
       {"<", "&lt;"},
       {">", "&gt;"},
       {"\"", "&quot;"},
       {"\ufffe", "\\ufffe"},
       {"\uffff", "\\uffff"}}};
  for (const auto& [raw, escape] : kEscapes) {
    for (std::size_t at = 0; (at = text.find(raw, at)) != std::string::npos; ++at) {
      text.replace(at, raw.size(), escape);
    }
  }
  return text;
}

std::string attribute(const std::string& key, const std::string& value) {
  return ' ' + key + "=\"" + xml(printable(value)) + '"';
}

std::string junit_case(const Outcome& outcome, const Invocation& invocation) {
  const std::string opening = "  <testcase" + attribute("classname", outcome.tested.rule) +
                              attribute("name", outcome.tested.id);
  const Verdict verdict = outcome.verdict();
  if (verdict == Verdict::pass) return opening + "/>\n";
  if (verdict == Verdict::fail) {
    return opening + "><failure" + attribute("message", outcome.tested.description) + ">\n" +
           xml(describe_failure(outcome, invocation)) + "  </failure></testcase>\n";
  }
  const std::string reason = verdict == Verdict::skip ? outcome.skip_reason() : "a known failure";
  return opening + "><skipped" + attribute("message", reason) + "/></testcase>\n";
}

}  // namespace

std::string text_report(const Run& run, const Invocation& invocation, bool every_failure) {
  return failures(run, invocation, every_failure) + rule_table(run) + '\n' +
         (run.remark.empty() ? "" : run.remark + '\n') + level_table(run);
}

std::string json_report(const Run& run, const Invocation& invocation) {
  Writer out;
  out.begin_map().key("report").integer(1).key("libcanon").string(version());
  out.key("command").string(shell_line(invocation.adapter)).key("level").string(level_earned(run));
  out.key("form").string(name(run.form)).key("obstacles").begin_map();
  for (const Level level : levels_of(run.form)) {
    if (const std::string why = run.obstacles(level); !why.empty()) {
      out.key(name(level)).string(why);
    }
  }
  out.end_map().key("cases").begin_array();
  for (const Outcome& outcome : run.outcomes) {
    const Verdict verdict = outcome.verdict();
    out.begin_map().key("id").string(printable(outcome.tested.id));
    out.key("rule").string(outcome.tested.rule).key("result").string(name(verdict));
    if (verdict != Verdict::pass) {
      out.key("detail").string(verdict == Verdict::skip ? outcome.skip_reason()
                                                        : describe_failure(outcome, invocation));
    }
    out.end_map();
  }
  return *to_text(out.end_array().end_map().finish()->bytes(), Layout::pretty) + '\n';
}

std::string junit_report(const Run& run, const Invocation& invocation) {
  const std::size_t skipped = run.count(Verdict::skip) + run.count(Verdict::known_failure);
  // Jenkins' schema requires `errors`, though a run that cannot be made writes no report.
  std::string text = std::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="bxm-canon conform{}" tests="{}" failures="{}" errors="0" skipped="{}">
  <properties><property name="level" value="{}"/></properties>
)",
      run.form == Form::canon ? "" : std::format(" --form {}", name(run.form)), run.outcomes.size(),
      run.count(Verdict::fail), skipped, level_earned(run));
  for (const Outcome& outcome : run.outcomes) text += junit_case(outcome, invocation);
  return text + "</testsuite>\n";
}

}  // namespace canon::conform
