// Writing the path of one value: `$`, then steps like `.name`, `[0]` and `["any key"]`.
#pragma once

#include <string>
#include <vector>

#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

// The characters of a key that needs no quotes. The reader also takes all that is not ASCII.
constexpr bool starts_name(std::uint8_t c) {
  return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}
constexpr bool continues_name(std::uint8_t c) { return starts_name(c) || (c >= '0' && c <= '9'); }

void append_key_step(std::string& path, Bytes key);
void append_quoted_step(std::string& path, Bytes key);
void append_index_step(std::string& path, std::size_t index);

// A path for a message, where it must be short and safe to show rather than exact.
class ShownPath {
 public:
  void add_key(Bytes key);
  void add_index(std::size_t index);
  // Adds steps that were gathered from the inside out.
  void add_reversed(const ShownPath& inner);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::string> steps_;
};

// A piece of input for a message: cut short, and safe to show.
std::string excerpt(std::string_view text);

}  // namespace canon::inline CANON_ABI::detail
