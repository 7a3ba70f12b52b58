// What a conversion or a hash may be asked for:
//
//   hash_text(json, {.form = Form::matrix, .without = {"$.signatures", "$.unsigned"}})
#pragma once

#include <canon/paths.hpp>

namespace canon::inline CANON_ABI {

// Which canonical text is written, and by whose rules numbers are read. The hash in Form::canon is
// that of the Canon bytes; in any other form it is the SHA-256 of the text.
enum class Form : std::uint8_t {
  canon,
  jcs,     // RFC 8785
  matrix,  // the Matrix specification's canonical JSON
  tuf      // OLPC Canonical JSON, as TUF and in-toto use it
};

// "canon", "jcs", "matrix" or "tuf".
CANON_API const char* name(Form form) noexcept;
CANON_API std::optional<Form> form_named(std::string_view name) noexcept;

// Only Form::canon has a pretty layout. With another it is Status::bad_argument.
enum class Layout : std::uint8_t { normal, pretty };

// RFC 8785 reads every number as a double, so two integers can share one form and one signature.
// `exact` refuses an integer that the RFC would spell as another; `rounded` does as the RFC does.
enum class Ints : std::uint8_t { exact, rounded };

// A decimal in text becomes the nearest double. `exact` refuses one that has digits of its own: it
// is not that double's shortest spelling, nor the double printed to some number of digits.
enum class Floats : std::uint8_t { rounded, exact };

struct Options {
  Form form = Form::canon;
  Layout layout = Layout::normal;
  Ints ints = Ints::exact;
  Floats floats = Floats::rounded;
  // Refuses bytes values, h"…" in text, as every form but Form::canon does anyway.
  bool strict_json = false;
  // What these match is left out. It must still be well-formed, but may hold numbers that the form,
  // `ints` or `floats` would refuse.
  Paths without{};
  // The most threads that the Canon hash of one large text may use, counting the caller's. Results
  // and errors do not depend on it.
  unsigned threads = 1;
};

}  // namespace canon::inline CANON_ABI
