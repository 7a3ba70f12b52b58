// How a tool says what went wrong.
#pragma once

#include <canon/explain.hpp>

#include <stdexcept>
#include <string>
#include <string_view>

namespace canon::cli {

class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A user's word, in quotes and with escapes for whatever a terminal would obey.
std::string quoted(std::string_view word);

// "order.json:7:3: text at byte 296: trailing comma before ']' (at $.items)"
Failure refusal(std::string_view name, const Explanation& explanation);

// What the messages below start with. Program::run sets it.
void set_program_name(std::string_view name) noexcept;

// "bxm-canon: MESSAGE" on standard error, made safe for a terminal.
void say(std::string_view message) noexcept;
void report(const std::exception& error) noexcept;

}  // namespace canon::cli
