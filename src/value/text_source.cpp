#include "value/text_source.hpp"

#include <ranges>

namespace canon::inline CANON_ABI::detail {

TextSource::TextSource(const ReadAt& read) : read_(&read) {
  const auto is_in_text = [&](std::uint64_t offset) {
    char byte = 0;
    return read(offset, {&byte, 1}) > 0;
  };
  std::uint64_t bound = 1;
  while (is_in_text(bound)) bound *= 2;
  const auto offsets = std::views::iota(bound / 2, bound + 1);
  size_ = bound / 2 + static_cast<std::uint64_t>(std::ranges::partition_point(offsets, is_in_text) -
                                                 offsets.begin());
}

char* TextSource::copy(TextRange range, char* out) const {
  const auto size = static_cast<std::size_t>(range.size());
  if (is_in_memory()) return std::copy_n(text_.data() + range.begin, size, out);
  for (std::size_t done = 0; done < size;) {
    const std::size_t more = (*read_)(range.begin + done, {out + done, size - done});
    if (more == 0) return std::fill_n(out + done, size - done, '\0');
    done += more;
  }
  return out + size;
}

std::string_view TextSource::view(TextRange range, Scratch<char>& buffer) const {
  const auto size = static_cast<std::size_t>(range.size());
  if (is_in_memory()) return text_.substr(static_cast<std::size_t>(range.begin), size);
  char* const out = buffer.reserve(size);
  return {out, copy(range, out)};
}

}  // namespace canon::inline CANON_ABI::detail
