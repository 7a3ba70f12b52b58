// Finding a value in a text, given its place in that text's bytes. Only failures come here.
#include <canon/codec.hpp>
#include <canon/convert.hpp>

#include "text/explain_text.hpp"
#include "value/view_access.hpp"
#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// Reads text that the parser has accepted.
class TextSkipper {
 public:
  explicit TextSkipper(std::string_view text)
      : text_(text), at_(text.starts_with("\xef\xbb\xbf") ? 3 : 0) {
    skip_separators();
  }

  [[nodiscard]] std::size_t offset() const { return at_; }

  // These two go from the start of a container to one of its values.
  void enter_item(std::size_t index) {
    enter();
    for (; index > 0; --index) take_value();
  }
  void enter_entry(std::string_view key) {
    enter();
    while (!spells(take_value(), key)) take_value();
  }

 private:
  static bool spells(std::string_view literal, std::string_view key) {
    if (!literal.contains('\\')) return literal.substr(1, literal.size() - 2) == key;
    const Result<Buffer> bytes = from_text(literal);
    if (!bytes) throw std::bad_alloc();
    return *view(*bytes).as_string() == key;
  }

  void skip_separators() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n,:", at_), text_.size());
  }
  void enter() {
    ++at_;
    skip_separators();
  }

  std::string_view take_value() {
    constexpr std::string_view kEndsOfValue = " \t\r\n,:]}";
    const std::size_t start = at_;
    for (std::size_t depth = 0; depth > 0 || !kEndsOfValue.contains(text_[at_]); ++at_) {
      const char c = text_[at_];
      if (c == '[' || c == '{') ++depth;
      if (c == ']' || c == '}') --depth;
      while (c == '"' && text_[++at_] != '"') at_ += text_[at_] == '\\' ? 1 : 0;
    }
    const std::string_view value = text_.substr(start, at_ - start);
    skip_separators();
    return value;
  }

  std::string_view text_;
  std::size_t at_;
};

bool holds(View value, std::size_t offset) {
  return offset - value.offset() < value.bytes().size();
}

// The child that holds `offset`, which `text` also moves to.
std::optional<View> enter_child(View parent, std::size_t offset, TextSkipper& text) {
  if (parent.kind() == Kind::map) {
    for (const auto [key, value] : *parent.entries()) {
      if (!holds(value, offset)) continue;
      text.enter_entry(key);
      return value;
    }
  } else if (parent.kind() == Kind::array) {
    for (std::size_t index = 0; const View item : *parent.items()) {
      if (holds(item, offset)) {
        text.enter_item(index);
        return item;
      }
      ++index;
    }
  }
  return std::nullopt;
}

}  // namespace

ParsedText::ParsedText(std::string_view text, const Options& options) noexcept
    : text_(text),
      bytes_(options.without.empty() ? from_text(text, options) : Error{Status::bad_argument}),
      document_(bytes_ ? Lookup(ViewAccess::document(*bytes_)) : bytes_.error()) {}

Error ParsedText::in_text(Error error) const noexcept {
  if (!document_) return error;
  return guarded([&]() -> Result<void> {
           TextSkipper text(text_);
           std::optional<View> value = *document_;
           while (value) value = enter_child(*value, error.offset, text);
           return Error{error.status, text.offset()};
         })
      .error();
}

Explanation ParsedText::in_text(Explanation explanation) const {
  if (explanation.error.status == Status::ok) return explanation;
  explanation.error = in_text(explanation.error);
  const Explanation place = explain_text(explanation.error, text_);
  explanation.line = place.line;
  explanation.column = place.column;
  return explanation;
}

}  // namespace canon::inline CANON_ABI::detail
