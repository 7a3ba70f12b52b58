#include "tools/conform/failure_text.hpp"

#include <canon/explain.hpp>
#include <canon/hash.hpp>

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
    if (byte >= ' ' && byte <= '~' && !is_special) {
      escaped += static_cast<char>(byte);
      continue;
    }
    escaped += '\\';
    for (const int shift : {6, 3, 0}) escaped += static_cast<char>('0' + ((byte >> shift) & 7));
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

// All of it if it is short, or else the part around `focus`.
std::string excerpt(std::string_view content, bool as_hex, std::size_t focus) {
  if (content.empty()) return "nothing";
  const std::size_t width = as_hex ? 24 : 72;
  const std::size_t start = content.size() <= width ? 0 : focus - std::min(focus, width / 2);
  const std::string_view part = content.substr(std::min(start, content.size()), width);
  std::string shown = as_hex ? "" : printable(part);
  for (std::size_t i = 0; as_hex && i < part.size(); ++i) {
    shown += (i == 0 ? "" : " ") + hex(as_bytes(part.substr(i, 1)));
  }
  if (part.size() == content.size()) return shown;
  return shown + " (from byte " + std::to_string(start) + " of " + std::to_string(content.size()) +
         ')';
}

std::string in_words(const Answer& answer, Operation operation, std::size_t focus) {
  if (answer.kind == Answer::Kind::result) {
    return "output " + excerpt(answer.content, operation == Operation::encode, focus);
  }
  if (answer.kind != Answer::Kind::refusal) return answer.content;
  return "refusal " + answer.content.substr(0, 72) +
         (answer.offset ? " at byte " + std::to_string(*answer.offset) : "");
}

std::string line(std::string label, const std::string& content) {
  label.resize(10, ' ');
  return "  " + label + content + '\n';
}

std::string describe_answer(const Question& question, const Finding& wrong,
                            std::vector<std::string> adapter) {
  constexpr std::size_t kLongestPiped = 100;
  const auto& [operation, input, expected] = question;
  const Answer& got = wrong.got;
  const bool both_results = expected.kind == Answer::Kind::result && got.kind == expected.kind;
  const std::size_t differs =
      both_results
          ? std::ranges::mismatch(expected.content, got.content).in1 - expected.content.begin()
          : 0;
  std::string text =
      line("operation", name(operation) + std::string(", for level ") + name(wrong.level));
  text +=
      line("input", excerpt(input, operation != Operation::encode, expected.offset.value_or(0)));
  text += line("expected", in_words(expected, operation, differs));
  text += line("got", in_words(got, operation, differs));
  if (both_results) text += line("differs", "first at byte " + std::to_string(differs));
  if (!got.error.empty()) text += line("stderr", printable(got.error));
  if (input.size() <= kLongestPiped) {
    adapter.emplace_back(name(operation));
    text += line("by hand", "printf '" + with_octal_escapes(input) + "' | " + shell_line(adapter));
  }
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
  return describe_answer(outcome.tested.questions[wrong->question], *wrong, invocation.adapter) +
         line("repeat",
              "bxm-canon conform " + shell_line(repeat) + ' ' + shell_line(invocation.adapter));
}

}  // namespace canon::conform
