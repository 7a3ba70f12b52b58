#include "text/split.hpp"

#include "text/escape.hpp"

namespace canon::inline CANON_ABI {

std::optional<std::string_view> next_line(std::string_view& rest) noexcept {
  using detail::kByteOrderMark;
  while (!rest.empty()) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    // Each line may have a mark, as files joined end to end do. The parser would skip a second one,
    // so a line with two keeps both and is refused.
    if (line.starts_with(kByteOrderMark) &&
        !line.substr(kByteOrderMark.size()).starts_with(kByteOrderMark)) {
      line.remove_prefix(kByteOrderMark.size());
    }
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) return line;
  }
  return std::nullopt;
}

std::size_t Splitter::scan(std::string_view piece, std::vector<std::size_t>& commas) {
  return CANON_DISPATCH(split)(as_bytes(piece), state_, commas);
}

}  // namespace canon::inline CANON_ABI
