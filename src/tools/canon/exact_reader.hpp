// Reading text for the commands that drop data or call it equal.
//
// Canon rounds a decimal to a double, which would make 1767225600.123456701 the same as
// 1767225600.123456789. Here such a number becomes a bytes value: a secret mark, then its digits.
// It is equal only to the same number, and the library's calls work on it as on any other value.
#pragma once

#include <canon/context.hpp>

namespace canon::cli {

class ExactReader {
 public:
  explicit ExactReader(const Options& options = {});

  // Good until the next call.
  Result<View> read(std::string_view text);

  // With these the library refuses just the texts that need this reader.
  [[nodiscard]] const Options& exact_options() const { return exact_; }

 private:
  Options exact_;
  Options rounded_;
  Options marked_;
  Context context_;
  std::string rewritten_;
};

// Spells those numbers out again in a text that shows values from an ExactReader.
std::string with_exact_numbers(std::string text);

}  // namespace canon::cli
