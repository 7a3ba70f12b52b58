#include "tools/canon/position.hpp"

#include <algorithm>
#include <cstring>

namespace canon::cli {
namespace {

// A count that fits in a byte lets the compiler give each byte of a vector its own.
template <class Predicate>
[[gnu::always_inline]] inline std::uint64_t count_bytes(std::string_view text, Predicate counts) {
  constexpr std::size_t kStride = 192;
  std::uint64_t total = 0;
  for (; text.size() >= kStride; text.remove_prefix(kStride)) {
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < kStride; ++i) count += static_cast<std::uint8_t>(counts(text[i]));
    total += count;
  }
  return total + std::ranges::count_if(text, counts);
}

}  // namespace

void Position::advance(std::string_view text) {
  if (text.empty()) return;
  const bool at_mark = offset == 0 && text.starts_with(kUtf8Mark);
  offset += text.size();
  if (at_mark) text.remove_prefix(kUtf8Mark.size());
  if (const void* last = ::memrchr(text.data(), '\n', text.size())) {
    const std::size_t size = static_cast<const char*>(last) + 1 - text.data();
    line += count_bytes(text.substr(0, size), [](char c) { return c == '\n'; });
    column = 1;
    text.remove_prefix(size);
  }
  // All but the continuation bytes of UTF-8.
  column += count_bytes(text, [](char c) { return static_cast<signed char>(c) >= -0x40; });
}

os::Block& Excerpt::restart(const Position& start) {
  last_answer_ = {0, start};
  anchors_.assign(1, last_answer_);
  text_.truncate(0);
  return text_;
}

void Excerpt::append(std::string_view piece, const Position& start) {
  const Anchor& last = anchors_.back();
  if (last.position.offset + (text_.size() - last.index) != start.offset) {
    anchors_.push_back({text_.size(), start});
  }
  text_.append(piece);
}

const Excerpt::Anchor& Excerpt::anchor_for(std::size_t index) const {
  return std::ranges::upper_bound(anchors_, index, {}, &Anchor::index)[-1];
}

std::uint64_t Excerpt::offset_of(const char* byte) const {
  const std::size_t index = byte - text().data();
  const Anchor& anchor = anchor_for(index);
  return anchor.position.offset + (index - anchor.index);
}

Position Excerpt::position_of(const char* byte) const {
  const std::size_t index = byte - text().data();
  const Anchor& anchor = anchor_for(index);
  if (last_answer_.index <= anchor.index || last_answer_.index > index) last_answer_ = anchor;
  last_answer_.position.advance(text().substr(last_answer_.index, index - last_answer_.index));
  last_answer_.index = index;
  return last_answer_.position;
}

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace canon::cli
