// One-line conversions between text, bytes and hashes. In a loop, a Context does the same jobs
// without allocating. Whatever takes bytes checks them.
#pragma once

#include <canon/hash.hpp>

#include <initializer_list>
#include <string>

namespace canon::inline CANON_ABI {

enum class Layout : std::uint8_t { normal, pretty };

// RFC 8785 reads every number as a double, so two integers can share one form and one signature.
// `exact` refuses an integer that the RFC would spell as another; `rounded` does as the RFC does.
enum class Ints : std::uint8_t { exact, rounded };

CANON_API Result<Buffer> from_text(std::string_view text) noexcept;
CANON_API Result<std::string> to_text(Bytes bytes, Layout layout = Layout::normal) noexcept;
CANON_API Result<std::string> format_text(std::string_view text,
                                          Layout layout = Layout::normal) noexcept;

// The Canon hash of the value that the text spells.
CANON_API Result<Digest> hash_text(std::string_view text) noexcept;

// RFC 8785 (JCS) of bytes or of text, and its SHA-256.
CANON_API Result<std::string> jcs(Bytes bytes, Ints ints = Ints::exact) noexcept;
CANON_API Result<std::string> jcs_text(std::string_view text, Ints ints = Ints::exact) noexcept;
CANON_API Result<Digest> hash_jcs(Bytes bytes, Ints ints = Ints::exact) noexcept;
CANON_API Result<Digest> hash_jcs_text(std::string_view text, Ints ints = Ints::exact) noexcept;

// The value less what `paths` name, such as "$.signature". A path that names nothing is ignored,
// and indexes count in the original. For Status::bad_path, which "$" alone also gives, the error's
// offset is the index of the path.
CANON_API Result<Buffer> without(View value, std::span<const std::string_view> paths) noexcept;
inline Result<Buffer> without(View value, std::initializer_list<std::string_view> paths) noexcept {
  return without(value, std::span(paths));
}

// Takes the next record off the front of `rest`, which holds JSON Lines. A record ends at a line
// feed. Blank lines are skipped, and the record has no byte-order mark or line end.
CANON_API std::optional<std::string_view> next_line(std::string_view& rest) noexcept;

}  // namespace canon::inline CANON_ABI
