// A text that is in memory, or is read as it is needed.
#pragma once

#include <canon/convert.hpp>

#include "wire/scratch.hpp"

namespace canon::inline CANON_ABI::detail {

struct TextRange {
  std::uint64_t begin;
  std::uint64_t end;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  [[nodiscard]] TextRange first(std::uint64_t most) const {
    return {begin, begin + std::min(size(), most)};
  }
};

class TextSource {
 public:
  explicit TextSource(std::string_view text) : text_(text), size_(text.size()) {}
  explicit TextSource(const ReadAt& read);

  [[nodiscard]] bool is_in_memory() const { return read_ == nullptr; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // If the text has shrunk, zeros stand for what is gone. No text with one is accepted.
  char* copy(TextRange range, char* out) const;
  // Copies only if it must.
  std::string_view view(TextRange range, Scratch<char>& buffer) const;

 private:
  std::string_view text_;
  const ReadAt* read_ = nullptr;
  std::uint64_t size_;
};

}  // namespace canon::inline CANON_ABI::detail
