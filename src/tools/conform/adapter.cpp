#include "tools/conform/adapter.hpp"

#include <canon/result.hpp>

#include <array>
#include <charconv>

#include "tools/conform/capture.hpp"

namespace canon::conform {
namespace {

// The first "CODE at byte N" with a code of the format, or failing that with any other word.
std::optional<Answer> find_refusal(std::string_view error) {
  constexpr std::string_view kJoint = " at byte ";
  constexpr std::string_view kWord =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  std::optional<Answer> other;
  for (std::size_t at = 0; (at = error.find(kJoint, at)) != std::string_view::npos; ++at) {
    const std::string_view before = error.substr(0, at);
    const std::string code(before.substr(before.find_last_not_of(kWord) + 1));
    const std::string_view after = error.substr(at + kJoint.size());
    std::uint64_t offset = 0;
    const auto number = std::from_chars(after.data(), after.data() + after.size(), offset);
    if (code.empty() || number.ec != std::errc()) continue;
    if (code == "text" || is_byte_code(code)) return Answer{Answer::Kind::refusal, code, offset};
    if (!other) other = Answer{Answer::Kind::refusal, code, offset};
  }
  return other;
}

Answer interpret(os::Capture& run, std::chrono::seconds timeout) {
  if (run.outcome == os::Capture::Outcome::timed_out) {
    return {Answer::Kind::runaway, "no answer in " + std::to_string(timeout.count()) + " s"};
  }
  if (run.outcome == os::Capture::Outcome::too_much_output) {
    return {Answer::Kind::runaway, "output without end"};
  }
  const auto [code, signal] = run.ending;
  if (signal != 0) return {Answer::Kind::broken, "death by signal " + std::to_string(signal)};
  if (code == 0) return {Answer::Kind::result, std::move(run.output)};
  if (code == 3) return {Answer::Kind::not_offered, "exit 3"};
  const std::string exit = "exit " + std::to_string(code);
  if (code > 3) return {Answer::Kind::broken, exit};
  return find_refusal(run.error).value_or(
      Answer{Answer::Kind::broken, exit + " without 'CODE at byte N' on standard error"});
}

}  // namespace

const char* name(Operation operation) {
  return std::array{"hash", "encode", "decode"}[static_cast<std::size_t>(operation)];
}

bool is_byte_code(std::string_view code) {
  for (auto status = static_cast<int>(Status::unexpected_end);
       status <= static_cast<int>(Status::trailing_bytes); ++status) {
    if (code == canon::name(static_cast<Status>(status))) return true;
  }
  return false;
}

Answer Adapter::ask(const Question& question) const {
  constexpr std::size_t kSpareOutput = 1 << 20;
  constexpr std::size_t kErrorKept = 240;  // the end of a traceback names the exception
  std::vector<std::string> words = command;
  words.emplace_back(name(question.operation));
  os::Capture run = os::capture(words, question.input,
                                {timeout, kSpareOutput + question.expected.content.size()});
  Answer answer = interpret(run, timeout);
  while (run.error.ends_with('\n')) run.error.pop_back();
  answer.error = run.error.size() <= kErrorKept
                     ? run.error
                     : "..." + run.error.substr(run.error.size() - kErrorKept);
  return answer;
}

}  // namespace canon::conform
