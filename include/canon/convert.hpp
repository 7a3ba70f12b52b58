// One-line conversions between text, bytes and hashes. In a loop, a Context does the same jobs
// without allocating. Whatever takes bytes checks them.
#pragma once

#include <canon/hash.hpp>
#include <canon/options.hpp>
#include <canon/split.hpp>

#include <functional>
#include <string>

namespace canon::inline CANON_ABI {

// To Canon bytes. In another form, text is read by that form's rules for numbers, and what the form
// cannot hold is refused.
CANON_API Result<Buffer> from_text(std::string_view text, const Options& options = {}) noexcept;
CANON_API Result<Buffer> from_bytes(Bytes bytes, const Options& options) noexcept;

// To text.
CANON_API Result<std::string> to_text(Bytes bytes, const Options& options = {}) noexcept;
CANON_API Result<std::string> format_text(std::string_view text,
                                          const Options& options = {}) noexcept;

// To a hash.
CANON_API Result<Digest> hash_text(std::string_view text, const Options& options = {}) noexcept;
CANON_API Result<Digest> hash(Bytes bytes, const Options& options) noexcept;

// Accepts a text that format_text() would give back byte for byte. For other good text it gives
// Status::text_not_in_form, at the first byte that differs.
CANON_API Result<void> check_form(std::string_view text, const Options& options = {}) noexcept;

// Short ways to ask for a layout, and for RFC 8785.
inline Result<std::string> to_text(Bytes bytes, Layout layout) noexcept {
  return to_text(bytes, {.layout = layout});
}
inline Result<std::string> format_text(std::string_view text, Layout layout) noexcept {
  return format_text(text, {.layout = layout});
}
inline Result<std::string> jcs(Bytes bytes, Ints ints = Ints::exact) noexcept {
  return to_text(bytes, {.form = Form::jcs, .ints = ints});
}
inline Result<std::string> jcs_text(std::string_view text, Ints ints = Ints::exact) noexcept {
  return format_text(text, {.form = Form::jcs, .ints = ints});
}
inline Result<Digest> hash_jcs(Bytes bytes, Ints ints = Ints::exact) noexcept {
  return hash(bytes, {.form = Form::jcs, .ints = ints});
}
inline Result<Digest> hash_jcs_text(std::string_view text, Ints ints = Ints::exact) noexcept {
  return hash_text(text, {.form = Form::jcs, .ints = ints});
}

// Reads from `offset` into `buffer`, as pread does, and returns how much: 0 only at the end.
using ReadAt = std::function<std::size_t(std::uint64_t offset, std::span<char> buffer)>;

// The Canon hash of a text that need not fit in memory, with the errors of hash_text(). Large
// arrays are read twice, in pieces, and never held whole; a large string, or a large map of small
// values, is. `read` may be called by `options.threads` threads at once. What it throws is passed
// on, and so is std::bad_alloc. Another form, or paths to leave out, are Status::bad_argument.
CANON_API Result<Digest> hash_text(const ReadAt& read, const Options& options = {});

// The numbers of a good text that Floats::exact would refuse, as parts of it.
CANON_API Result<std::vector<std::string_view>> inexact_floats(std::string_view text) noexcept;

}  // namespace canon::inline CANON_ABI
