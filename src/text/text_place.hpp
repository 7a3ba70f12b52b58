// Where an offset lies in a text that was good up to there.
#pragma once

#include "text/path.hpp"

namespace canon::inline CANON_ABI::detail {

struct TextPlace {
  // What the grammar wants at the offset, or wanted where the string that holds it began.
  enum class Expected : std::uint8_t { value, key, colon, separator };

  // An open array or map.
  struct Level {
    bool is_map;
    std::size_t index;     // of the present item
    std::string_view key;  // the present one, from its opening quote on
  };

  std::vector<Level> levels;
  Expected expected = Expected::value;
  bool in_string = false;
  bool after_comma = false;
  std::size_t line = 1;
  std::size_t column = 1;

  TextPlace(std::string_view text, std::size_t offset);

  // The path of the innermost container or, with `to_child`, of its present item or entry.
  [[nodiscard]] ShownPath path(bool to_child) const;

 private:
  void count_lines(std::string_view before);
  void take(char c, std::string_view from_here);
};

// The content of the string that `quoted` starts with.
std::string unquote(std::string_view quoted);

}  // namespace canon::inline CANON_ABI::detail
