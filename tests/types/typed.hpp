// Ways to look at a type's mapping.
#pragma once

#include <gtest/gtest.h>

// These templates are compiled with their users' warnings, which may be stricter than ours.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wsign-conversion"
#pragma GCC diagnostic error "-Wdouble-promotion"
#pragma GCC diagnostic error "-Wfloat-equal"
#include <canon/codec.hpp>
#pragma GCC diagnostic pop

#include <canon/convert.hpp>

#include "support/print.hpp"

namespace canon::test {

inline std::string briefly(const Explanation& why) {
  return name(why.error.status) + (" at " + why.path);
}

// The object's text, or why it has none.
template <class T>
std::string text_of(const T& object) {
  const Result<Buffer> bytes = encode(object);
  return bytes ? *to_text(*bytes) : briefly(explain_encode(object));
}

// "ok" if the text decodes as a T that encodes to the same bytes; otherwise why not.
template <class T>
std::string as(std::string_view text) {
  const Buffer bytes = *from_text(text);
  const Result<T> object = decode<T>(bytes);
  if (object.has_value()) return *encode(*object) == bytes ? "ok" : "changed";
  return briefly(explain_decode<T>(bytes));
}

// The text of the T that read() gives, or why it gives none.
template <class T>
std::string leniently(std::string_view text) {
  const Result<T> object = read<T>(text);
  return object.has_value() ? text_of(*object) : briefly(explain_read<T>(text));
}

}  // namespace canon::test
