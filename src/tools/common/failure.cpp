#include "tools/common/failure.hpp"

#include <format>
#include <new>

#include "tools/common/descriptor.hpp"

namespace canon::cli {
namespace {

std::string_view program_name;

}  // namespace

std::string quoted(std::string_view word) { return '\'' + printable(word) + '\''; }

Failure refusal(std::string_view name, const Explanation& explanation) {
  std::string place = printable(name);
  if (explanation.error.status == Status::out_of_memory) return Failure(place + ": out of memory");
  if (explanation.line != 0) {
    place += ':' + std::to_string(explanation.line) + ':' + std::to_string(explanation.column);
  }
  return Failure(place + ": " + explanation.message());
}

void set_program_name(std::string_view name) noexcept { program_name = name; }

void say(std::string_view message) noexcept {
  try {
    os::Descriptor::standard_error().write(
        std::format("{}: {}\n", program_name, printable(message)));
  } catch (const std::exception&) {
    // There is nowhere left to say so.
  }
}

void report(const std::exception& error) noexcept {
  say(dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what());
}

}  // namespace canon::cli
