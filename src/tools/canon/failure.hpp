// How the command says what went wrong.
#pragma once

#include <canon/explain.hpp>

#include <stdexcept>
#include <string>
#include <string_view>

namespace canon::cli {

// Its message is shown as it is, so users' words go into it through quoted() or printable().
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string quoted(std::string_view word);

// "order.json:7:3: text at byte 296: trailing comma before ']' (at $.items)"
Failure refusal(std::string_view name, const Explanation& explanation);

// Throws unless a path from the command line is well-formed.
void require_path(std::string_view path);

// `place` is already printable, and `what` is "document", "line" or "value".
Failure too_large(const std::string& place, std::string_view what, std::uint64_t max_size);

// Tells the error on standard error.
void report(const std::exception& error) noexcept;

}  // namespace canon::cli
