#include "tools/conform/failure_text.hpp"

#include <canon/explain.hpp>
#include <canon/hash.hpp>

#include <format>

namespace canon::conform {
namespace {

constexpr std::string_view kPlain =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+/.,:@";

// For the inside of $'...' or of printf's format.
std::string with_octal_escapes(std::string_view raw) {
  std::string escaped;
  for (const std::uint8_t byte : as_bytes(raw)) {
    const bool is_special =
        byte == '\\' || byte == '\'' || byte == '%' || (byte == '-' && escaped.empty());
    const bool is_plain = byte >= ' ' && byte <= '~' && !is_special;
    escaped += is_plain ? std::string(1, static_cast<char>(byte)) : std::format("\\{:03o}", byte);
  }
  return escaped;
}

std::string shell_word(const std::string& word) {
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  if (printable(word) != word) return "$'" + with_octal_escapes(word) + '\'';
  std::string quoted = "'";
  for (const char each : word) quoted += each == '\'' ? "'\\''" : std::string(1, each);
  return quoted + '\'';
}

// Of the one that holds the byte at `at`, or the end of the text.
std::size_t start_of_character(std::string_view text, std::size_t at) {
  if (at >= text.size()) return text.size();
  for (int step = 0; step < 3 && at > 0 && (text[at] & 0xc0) == 0x80; ++step) --at;
  return at;
}

// All of it if it is short, or else the part around `focus`.
std::string excerpt(std::string_view content, bool as_hex, std::size_t focus) {
  if (content.empty()) return "nothing";
  const std::size_t width = as_hex ? 24 : 72;
  const auto cut_at = [&](std::size_t at) {
    return as_hex ? std::min(at, content.size()) : start_of_character(content, at);
  };
  const std::size_t start =
      cut_at(content.size() <= width ? 0 : focus - std::min(focus, width / 2));
  const std::string_view part = content.substr(start, cut_at(start + width) - start);
  std::string shown = as_hex ? "" : printable(part);
  for (std::size_t i = 0; as_hex && i < part.size(); ++i) {
    shown += (i == 0 ? "" : " ") + hex(as_bytes(part.substr(i, 1)));
  }
  if (part.size() == content.size()) return shown;
  return std::format("{} (from byte {} of {})", shown, start, content.size());
}

std::string in_words(const Answer& answer, Operation operation, std::size_t focus) {
  if (answer.kind == Answer::Kind::result) {
    return "output " + excerpt(answer.content, operation == Operation::encode, focus);
  }
  if (answer.kind != Answer::Kind::refusal) return answer.content;
  if (!answer.offset) return answer.content.empty() ? "refusal" : "refusal " + answer.content;
  return std::format("refusal {} at byte {}", answer.content.substr(0, 72), *answer.offset);
}

std::string line(std::string_view label, std::string_view content) {
  return std::format("  {:10}{}\n", label, content);
}

// An excerpt shows a line feed and the escape for one alike, so the bytes are named too.
std::string first_difference(std::string_view expected, std::string_view got, std::size_t at) {
  const auto byte_of = [&](std::string_view output) {
    return at < output.size() ? hex(as_bytes(output.substr(at, 1))) : "the end";
  };
  return std::format("first at byte {}: expected {}, got {}", at, byte_of(expected), byte_of(got));
}

std::string by_hand(const Question& question, const Invocation& invocation) {
  const std::string adapter = shell_line(invocation.adapter);
  if (invocation.batch) {
    return std::format("echo '{}' | {} batch",
                       request_line(1, name(question.operation), question.input), adapter);
  }
  return std::format("printf '{}' | {} {}", with_octal_escapes(question.input), adapter,
                     shell_line(arguments_of(question.operation)));
}

std::string describe_answer(const Question& question, const Finding& wrong,
                            const Invocation& invocation) {
  constexpr std::size_t kLongestPiped = 100;
  const auto& [operation, level, input, expected, may_refuse] = question;
  const Answer& got = wrong.got;
  const bool both_results = expected.kind == Answer::Kind::result && got.kind == expected.kind;
  const std::size_t differs =
      both_results
          ? std::ranges::mismatch(expected.content, got.content).in1 - expected.content.begin()
          : 0;
  const bool input_is_bytes = operation == Operation::hash || operation == Operation::decode;
  std::string text =
      line("operation",
           std::format("{}, for level {}", shell_line(arguments_of(operation)), name(wrong.level)));
  text += line("input", excerpt(input, input_is_bytes, expected.offset.value_or(0)));
  text +=
      line("expected", (may_refuse ? "refusal, or " : "") + in_words(expected, operation, differs));
  text += line("got", in_words(got, operation, differs));
  if (both_results) {
    text += line("differs", first_difference(expected.content, got.content, differs));
  }
  if (!got.stray_output.empty()) text += line("stdout", printable(got.stray_output));
  if (!got.error.empty()) text += line("stderr", printable(got.error));
  if (input.size() <= kLongestPiped) text += line("by hand", by_hand(question, invocation));
  return text;
}

}  // namespace

std::string shell_line(const std::vector<std::string>& words) {
  std::string joined;
  for (const std::string& word : words) joined += (joined.empty() ? "" : " ") + shell_word(word);
  return joined;
}

std::string describe_failure(const Outcome& outcome, const Invocation& invocation) {
  const Finding* const wrong = outcome.find(Finding::Cause::wrong_answer);
  if (wrong == nullptr) return "  It passes, but is listed as a known failure.\n";
  std::vector<std::string> repeat = invocation.options;
  repeat.insert(repeat.end(), {"--only", outcome.tested.id, "--"});
  return describe_answer(outcome.tested.questions[wrong->question], *wrong, invocation) +
         line("repeat",
              "bxm-canon conform " + shell_line(repeat) + ' ' + shell_line(invocation.adapter));
}

}  // namespace canon::conform
