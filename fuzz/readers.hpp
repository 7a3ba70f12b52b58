// A second opinion on text, which does not use the library.
#pragma once

#include "model.hpp"

namespace reference {

// What simdjson reads, which may be no Canon value: it may repeat a key, be too deep or hold -0.0.
struct Json {
  Node root;
  bool has_huge_int = false;  // one above 2^63 - 1, which stands in `root` as the nearest float
};
std::optional<Json> read_json(std::string_view text);

}  // namespace reference
