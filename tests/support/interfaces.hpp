// Doing one job through every interface that offers it: the one-line C++ functions, a Context that
// all tests share, the C API and <bxm_canon.h>. The input is an exact-size copy.
//
// Each function throws unless all the interfaces agree on the output, or on the error and its
// explanation. So a test states a case once, and it holds for them all.
#pragma once

#include <canon/convert.hpp>
#include <canon/explain.hpp>

namespace canon::test {

struct Outcome {
  std::string output;
  Explanation refusal;

  explicit operator bool() const { return refusal.error.status == Status::ok; }
  // The output, or something like "overlong-varint at 1".
  [[nodiscard]] std::string shown() const;
  // The same with the output in hex.
  [[nodiscard]] std::string hex() const;
};

// Text to bytes. Hashing the text must give their SHA-256.
Outcome encoded(std::string_view text);

// Bytes to text. Whatever else checks bytes must give the same verdict, hashing them must give
// their SHA-256, and each way of reading them and writing them again must give the same bytes.
Outcome decoded(std::string_view bytes, Layout layout = Layout::normal);

// Text to text.
Outcome formatted(std::string_view text, Layout layout = Layout::normal);

// RFC 8785. Hashing must give the SHA-256 of the output.
Outcome jcs_of_text(std::string_view text, Ints ints = Ints::exact);
Outcome jcs_of_bytes(std::string_view bytes, Ints ints = Ints::exact);

// The bytes of the text, less `paths`, as text.
Outcome text_without(std::string_view text, const std::vector<std::string>& paths);

// The lines of the diff of two texts, each ending in a line feed.
std::string diff_of(std::string_view a, std::string_view b);

}  // namespace canon::test
