// Text from a caller's memory that was too long to be inlined, or is not ASCII.
#include "value/writer_memory.hpp"

CANON_KERNEL_BEGIN
namespace {

[[gnu::noinline]] std::uint8_t* put_utf8(std::uint8_t* out, Bytes text) noexcept {
  if (!is_utf8(text, text.data() + text.size())) return nullptr;
  return put_raw(put_varint(out, text.size()), text);
}

// Copies text of more than one vector, and says whether it was ASCII. It stops at once if not.
CANON_INLINE bool copy_long_ascii(std::uint8_t* out, Bytes text) {
  assert(text.size() > Wide::kSize);
  const auto copy = [&](std::size_t offset) {
    const Wide piece = Wide::load(text.data() + offset);
    piece.store(out + offset);
    return piece.lanes;
  };
  const std::size_t last = text.size() - Wide::kSize;
  Wide seen{copy(0) | copy(last)};
  for (std::size_t done = Wide::kSize; done < last && seen.non_ascii() == 0;
       done += 2 * Wide::kSize) {
    seen.lanes = copy(done) | copy(std::min(done + Wide::kSize, last));
  }
  return seen.non_ascii() == 0;
}

}  // namespace

std::uint8_t* put_checked_text(std::uint8_t* out, Bytes text) noexcept {
  if (Wide content; load_short_ascii(text, content))
    return put_short_text(out, content, text.size());
  if (kShortcuts && text.size() > Wide::kSize) {
    std::uint8_t* const content = put_varint(out, text.size());
    if (copy_long_ascii(content, text)) return content + text.size();
  }
  return put_utf8(out, text);
}

CANON_KERNEL_END
