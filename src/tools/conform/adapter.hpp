// The protocol of docs/conformance.md: asking the program under test, and reading its answer.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace canon::conform {

enum class Operation : std::uint8_t { hash, encode, decode };

const char* name(Operation operation);

struct Answer {
  // A runaway was killed for its time or its output. Whatever else is outside the protocol is
  // broken.
  enum class Kind : std::uint8_t { result, refusal, not_offered, broken, runaway };

  Kind kind = Kind::result;
  std::string content;  // the output of a result, the code of a refusal, or what went wrong
  std::optional<std::uint64_t> offset{};  // of a refusal
  std::string error{};                    // the end of standard error
};

// One run of the adapter, and what it must answer.
struct Question {
  Operation operation;
  std::string input;
  Answer expected;
};

struct Adapter {
  std::vector<std::string> command;
  std::chrono::seconds timeout;

  // Throws if the command cannot be started.
  [[nodiscard]] Answer ask(const Question& question) const;
};

// Whether this is the code of one of the rules R1 to R13.
bool is_byte_code(std::string_view code);

}  // namespace canon::conform
