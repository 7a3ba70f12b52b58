// Saying where an input is wrong, why, and which option would help.
#pragma once

#include "tools/canon/position.hpp"
#include "tools/common/arguments.hpp"
#include "tools/common/failure.hpp"

namespace canon::cli {

// A fault in what a file holds, as opposed to a failure to read it.
class BadInput : public Failure {
 public:
  // "order.json:7:3: REASON". The line is 0 where there is none.
  BadInput(std::string_view name, const Position& position, const std::string& reason);

  // "line 7, column 3: REASON"
  [[nodiscard]] const char* without_name() const noexcept { return without_name_.what(); }

 private:
  std::runtime_error without_name_;  // a string that cannot fail to be copied
};

inline constexpr Position kNowhere{.line = 0, .column = 0};

// What to try with this command after such a refusal, as in "; --lines reads them". May be empty.
std::string advice(const Arguments& arguments, const Explanation& explanation);

}  // namespace canon::cli
