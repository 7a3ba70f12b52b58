// Turning a document, or each of many records, into text or bytes.
#pragma once

#include <canon/options.hpp>

#include "tools/canon/result_buffer.hpp"

namespace canon::cli {

struct Conversion {
  Content from;
  Content to;
  Options options;
  std::optional<Paths> parts{};  // to print, in place of the whole
};

struct Converted {
  bool printed = false;  // anything at all
  bool had_bad_records = false;
};

// Writes the result and finishes the output. Where that replaces the source, it throws rather than
// lose a bad record or a number's digits.
Converted convert(const Arguments& arguments, Conversion conversion, Source& source,
                  Output& output);

struct Compared {
  std::optional<Position> first_difference;
  bool had_bad_records = false;
};

// Compares the result with the source, byte for byte.
Compared compare_with_result(const Arguments& arguments, const Conversion& conversion,
                             Source& source);

}  // namespace canon::cli
