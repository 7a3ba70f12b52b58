// What the runner asks of the program under test, and what it can get back. See
// docs/conformance.md.
#pragma once

#include <canon/options.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace canon::conform {

// The last three are `fmt --form NAME`.
enum class Operation : std::uint8_t { hash, encode, decode, jcs, matrix, tuf };

const char* name(Operation operation);
Operation formatting(Form form);  // of any but Form::canon
inline bool is_formatting(Operation operation) { return operation >= Operation::jcs; }
// What is added to the command for one run.
std::vector<std::string> arguments_of(Operation operation);

// Three for Canon and three for the other forms. Each includes those of its three before it.
enum class Level : std::uint8_t { bytes, text, exact, output, refusal, strict };

const char* name(Level level);
// Those that a form has, lowest first.
std::span<const Level> levels_of(Form form);
std::optional<Level> level_named(std::string_view word, Form form);

struct Answer {
  // It is killed for its time or its output. Whatever else is outside the protocol is broken.
  enum class Kind : std::uint8_t { result, refusal, not_offered, broken, killed };

  Kind kind = Kind::result;
  std::string content{};  // the output of a result, the code of a refusal, or what went wrong
  std::optional<std::uint64_t> offset{};  // of a refusal
  std::string error{};                    // the end of standard error
  std::string stray_output{};             // what a batch process printed that is no answer
};

// One operation of the adapter, and what it must answer.
struct Question {
  Operation operation;
  Level level;  // the lowest that a wrong answer blocks
  std::string input;
  Answer expected;
  bool may_refuse = false;  // in place of the expected result
};

// The answer that an exit status and the two streams stand for.
Answer read_answer(Operation operation, int status, std::string output, std::string_view error);

// Whether this is the code of one of the rules R1 to R13.
bool is_byte_code(std::string_view code);

// The bytes that pairs of hex digits spell.
std::optional<std::string> from_hex(std::string_view digits);

}  // namespace canon::conform
