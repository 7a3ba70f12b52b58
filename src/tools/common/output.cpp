#include "tools/common/output.hpp"

#include <canon/explain.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace canon::cli {
namespace {

// How many bytes at the end of `text` start a UTF-8 character and do not finish it.
std::size_t cut_character_size(std::string_view text) {
  for (std::size_t size = 1; size <= std::min<std::size_t>(3, text.size()); ++size) {
    const auto ones = std::countl_one(static_cast<std::uint8_t>(text[text.size() - size]));
    if (ones != 1) return std::cmp_greater(ones, size) ? size : 0;
  }
  return 0;
}

}  // namespace

Output::Output(std::string_view path) {
  if (path != "-") named_.emplace(std::string(path));
  is_terminal_ = file().is_terminal();
}

bool Output::replaces(const Input& input) {
  return named_ && input.stamp() && named_->replaces(*input.stamp());
}

Output& Output::write(std::string_view piece) {
  constexpr std::size_t kWorthWriting = 32 << 10;
  if (is_terminal_) {
    gather_for_terminal(piece);
  } else if (piece.size() < kWorthWriting) {
    gathered_.append(piece);
  } else {
    flush();
    file().write(piece);
  }
  if (gathered_.size() >= kWorthWriting) flush();
  return *this;
}

Output& Output::write_control(std::string_view sequence) {
  gathered_.append(sequence);
  return *this;
}

void Output::gather_for_terminal(std::string_view piece) {
  const std::string joined = std::exchange(cut_character_, {}).append(piece);
  std::string_view text = joined;
  cut_character_ = text.substr(text.size() - cut_character_size(text));
  text.remove_suffix(cut_character_.size());
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of("\n\t"), text.size());
    gathered_.append(printable(text.substr(0, size)));
    gathered_.append(text.substr(size, 1));
    text.remove_prefix(std::min(size + 1, text.size()));
  }
}

void Output::flush() {
  file().write(gathered_.view());
  gathered_.truncate(0);
}

void Output::finish() {
  gathered_.append(printable(cut_character_));
  flush();
  if (named_) named_->commit();
}

}  // namespace canon::cli
