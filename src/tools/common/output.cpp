#include "tools/common/output.hpp"

#include <canon/hash.hpp>

namespace canon::cli {

Output::Output(std::string_view path) {
  if (path != "-") named_.emplace(std::string(path));
  is_terminal_ = file().is_terminal();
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

// Text leaves U+0080 to U+009F raw, but a terminal obeys them. They occur only in strings, where
// an escape spells the same value.
void Output::gather_for_terminal(std::string_view text) {
  const Bytes bytes = as_bytes(text);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == 0xc2 && i + 1 < bytes.size() && bytes[i + 1] < 0xa0) {
      gathered_.append("\\u00" + hex(bytes.subspan(++i, 1)));
    } else {
      gathered_.append(text.substr(i, 1));
    }
  }
}

void Output::flush() {
  file().write(gathered_.view());
  gathered_.truncate(0);
}

void Output::finish() {
  flush();
  if (named_) named_->commit();
}

}  // namespace canon::cli
