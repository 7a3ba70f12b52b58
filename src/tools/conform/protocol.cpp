#include "tools/conform/protocol.hpp"

#include <canon/hash.hpp>

#include <array>
#include <charconv>
#include <format>
#include <utility>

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

}  // namespace

const char* name(Operation operation) {
  constexpr std::array kNames{"hash", "encode", "decode", "jcs", "matrix", "tuf"};
  return kNames[std::to_underlying(operation)];
}

Operation formatting(Form form) {
  if (form == Form::jcs) return Operation::jcs;
  return form == Form::matrix ? Operation::matrix : Operation::tuf;
}

std::vector<std::string> arguments_of(Operation operation) {
  if (is_formatting(operation)) return {"fmt", "--form", name(operation)};
  return {name(operation)};
}

const char* name(Level level) {
  constexpr std::array kNames{"bytes", "text", "exact", "output", "refusal", "strict"};
  return kNames[std::to_underlying(level)];
}

std::span<const Level> levels_of(Form form) {
  static constexpr std::array kCanon{Level::bytes, Level::text, Level::exact};
  static constexpr std::array kJson{Level::output, Level::refusal, Level::strict};
  if (form == Form::canon) return kCanon;
  // Only RFC 8785 says what to do with repeated keys, and with text that is not JSON.
  return std::span(kJson).first(form == Form::jcs ? 3 : 2);
}

std::optional<Level> level_named(std::string_view word, Form form) {
  for (const Level level : levels_of(form)) {
    if (word == name(level)) return level;
  }
  return std::nullopt;
}

Answer read_answer(Operation operation, int status, std::string output, std::string_view error) {
  if (status == 0) return {Answer::Kind::result, std::move(output)};
  const std::string exit = std::format("exit {}", status);
  if (status == 3) return {Answer::Kind::not_offered, exit};
  if (status > 3) return {Answer::Kind::broken, exit};
  if (is_formatting(operation)) return {Answer::Kind::refusal};
  return find_refusal(error).value_or(
      Answer{Answer::Kind::broken, exit + " without 'CODE at byte N' on standard error"});
}

bool is_byte_code(std::string_view code) {
  for (auto status = static_cast<int>(Status::unexpected_end);
       status <= static_cast<int>(Status::trailing_bytes); ++status) {
    if (code == canon::name(static_cast<Status>(status))) return true;
  }
  return false;
}

std::optional<std::string> from_hex(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  const std::span out(reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size());
  if (!read_hex(digits, out)) return std::nullopt;
  return bytes;
}

}  // namespace canon::conform
