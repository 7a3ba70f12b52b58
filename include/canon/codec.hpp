// Encoding and decoding C++ types directly, with no Value in between: numbers, strings, standard
// containers, optionals, owning pointers, variants, times, paths, structs and enums with a list
// (<canon/fields.hpp>), and any type with an Adapter (<canon/adapter.hpp>). docs/types.md gives the
// bytes of each.
//
// Two unequal values of a type never get the same bytes. Where they would, encoding gives
// Status::ambiguous, or does not compile.
#pragma once

#include <canon/detail/adapter_codec.hpp>
#include <canon/detail/container_codecs.hpp>
#include <canon/detail/struct_codec.hpp>
#include <canon/detail/time_codecs.hpp>
#include <canon/detail/typed_jobs.hpp>

namespace canon::inline CANON_ABI {

template <class T>
Result<Buffer> encode(const T& object) {
  return detail::to_buffer(detail::SpareWriter().writer.value(object).finish());
}

// The Canon hash of what encode() would give.
template <class T>
Result<Digest> hash_value(const T& object) {
  return detail::SpareWriter().writer.value(object).hash();
}

// The same with options, as in <canon/convert.hpp>, and the value's text in any form.
template <class T>
Result<Buffer> encode(const T& object, const Options& options) {
  return detail::to_buffer(detail::SpareWriter().writer.value(object).finish(), options);
}
template <class T>
Result<Digest> hash_value(const T& object, const Options& options) {
  return detail::to_digest(detail::SpareWriter().writer.value(object).finish(), options);
}
template <class T>
Result<std::string> encode_text(const T& object, const Options& options = {}) {
  return detail::to_string(detail::SpareWriter().writer.value(object).finish(), options);
}

// Accepts only what encodes back to the same bytes. So it refuses an unknown or missing field, a
// number that does not fit exactly, an int for a float, null for an optional field, and a set out
// of order. A string_view, a View or a span of const bytes in the result borrows from the input.
template <class T>
Result<T> decode(View value) {
  return detail::read_value<T, detail::Rules::strict>(value);
}
template <class T>
Result<T> decode(Bytes bytes) {
  return detail::read_value<T, detail::Rules::strict>(view(bytes));
}
template <class T>
Result<T> decode(const Buffer&& bytes) {
  return detail::read_value<T, detail::Rules::strict, detail::Lifetime::temporary>(view(bytes));
}

// Takes what a peer sent, or an older or newer version of the type stored. It ignores unknown
// fields and keeps the defaults of missing ones. It takes null for an optional, an int for a float
// that holds it exactly, hex digits for a Digest, and a set in any order. What does not fit is
// still refused.
template <class T>
Result<T> read(View value) {
  return detail::read_value<T, detail::Rules::lenient>(value);
}
template <class T>
Result<T> read(Bytes bytes) {
  return detail::read_value<T, detail::Rules::lenient>(view(bytes));
}
template <class T>
Result<T> read(const Buffer&& bytes) {
  return detail::read_value<T, detail::Rules::lenient, detail::Lifetime::temporary>(view(bytes));
}
// The offset of an error is in the text. The options say how numbers are read, and may not leave
// anything out.
template <class T>
Result<T> read(std::string_view text, const Options& options = {}) {
  const detail::ParsedText parsed(text, options);
  Result<T> result =
      detail::read_value<T, detail::Rules::lenient, detail::Lifetime::temporary>(parsed.document());
  if (!result.has_value()) return parsed.in_text(result.error());
  return result;
}

// Why one of those failed, with the path. Each does the job again to find out.
template <class T>
Explanation explain_encode(const T& object, const Options& options = {}) {
  return detail::explain(Writer().value(object), options);
}
template <class T>
Explanation explain_decode(Bytes bytes) {
  return detail::explain_reading<T, detail::Rules::strict>(view(bytes), bytes);
}
template <class T>
Explanation explain_read(Bytes bytes) {
  return detail::explain_reading<T, detail::Rules::lenient>(view(bytes), bytes);
}
template <class T>
Explanation explain_read(std::string_view text, const Options& options = {}) {
  const detail::ParsedText parsed(text, options);
  if (!parsed.document()) return explain(parsed.document().error(), text);
  return parsed.in_text(explain_read<T>(parsed.document()->bytes()));
}

}  // namespace canon::inline CANON_ABI
