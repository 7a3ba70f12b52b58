// Cutting text into records without parsing it.
#pragma once

#include <canon/types.hpp>

#include <optional>

namespace canon::inline CANON_ABI {

// Takes the next record off the front of `rest`, which holds JSON Lines. A record ends at a line
// feed. Blank lines are skipped, and the record has no byte-order mark or line end.
CANON_API std::optional<std::string_view> next_line(std::string_view& rest) noexcept;

namespace detail {
struct SplitState {
  std::size_t depth = 0;
  bool in_string = false;
  bool after_backslash = false;
};
}  // namespace detail

// Finds where the children of one array or map end, in text that comes in pieces and starts just
// after the '[' or '{'. It checks nothing, and is right as far as the text is good.
class CANON_API Splitter {
 public:
  // Appends the offsets in `piece` of the container's own commas. Returns that of its closing
  // bracket, or npos if it goes on. Throws std::bad_alloc.
  std::size_t scan(std::string_view piece, std::vector<std::size_t>& commas);

 private:
  detail::SplitState state_;
};

}  // namespace canon::inline CANON_ABI
