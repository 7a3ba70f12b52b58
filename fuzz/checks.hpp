// What several fuzz targets share.
#pragma once

#include <canon/canon.hpp>

#include "readers.hpp"
#include "require.hpp"

namespace canon::fuzz {

// Its guesses and its memory come from earlier inputs, and must change nothing.
Context& used_context();

inline bool holds(const Lookup& made, std::string_view expected) {
  return made && as_chars(made->bytes()) == expected;
}

// A heap block of exactly the text's size, so that AddressSanitizer sees any read past it.
inline Buffer exact(std::string_view text) { return {text.begin(), text.end()}; }

bool has_bytes(const reference::Node& root);
bool has_canon_shape(const reference::Node& root);
bool is_canon_value(const reference::Json& json);

void check_explanation(Error error, Bytes input);

// Of a value whose Canon bytes are `bytes`.
void check_jcs_of_bytes(const reference::Node& value, Bytes bytes);

// Of a Canon value and one of its texts: each path alone, and all of them at once.
void check_paths(const reference::Node& root, std::string_view text, std::span<const Buffer> paths);

// Of any text, cut into pieces of about this size.
void check_pieces(std::string_view text, std::size_t piece_size, unsigned threads);

}  // namespace canon::fuzz
