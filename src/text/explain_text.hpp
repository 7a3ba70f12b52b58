// Why a text was refused, in the words of whoever wrote it. The parser only says where.
#pragma once

#include <canon/explain.hpp>

namespace canon::inline CANON_ABI::detail {

// The error's offset is at most the size of the text.
Explanation explain_text(Error error, std::string_view text);

// "UTF-16" and the like, if that is what a file starts as; otherwise empty.
std::string_view foreign_encoding(std::string_view file);

// "gzip" or "zstd", if that is what a file starts as; otherwise empty.
std::string_view compression(std::string_view file);

}  // namespace canon::inline CANON_ABI::detail
