#include "tools/canon/source.hpp"

#include <canon/view.hpp>

#include <format>
#include <utility>

#include "tools/canon/options.hpp"

namespace canon::cli {

Content content_by_options(const Arguments& arguments) {
  return reads_records(arguments) || arguments.has(kText) ? Content::text : Content::bytes;
}

Source::Source(const Arguments& arguments, std::string_view path, Content content)
    : arguments_(arguments), max_size_(cli::max_size(arguments)), input_(path), content_(content) {}

void Source::detect_content() {
  const std::string first = input_.peek(1);
  const bool is_tag =
      !first.empty() && check(as_bytes(first)).error().status != Status::unknown_tag;
  content_ = is_tag ? Content::bytes : Content::text;
}

bool Source::is_compressed() {
  if (content_ == Content::text && !std::exchange(looked_at_start_, true)) {
    decompressor_ = Decompressor::open(input_);
  }
  return decompressor_ != nullptr;
}

bool Source::is_replaced_by(Output& output) {
  if (!output.replaces(input_)) return false;
  if (!is_compressed()) return true;
  throw Failure(printable(name()) + ": the result is not compressed; write it to another file");
}

bool Source::readable(std::chrono::milliseconds patience) const {
  return decompressor_ ? decompressor_->readable(patience) : input_.readable(patience);
}

bool Source::read_more(os::Block& data) {
  // Large enough that threads seldom meet, small enough to stay in a core's cache.
  const std::span<char> room = data.room(256 << 10);
  const std::size_t count = is_compressed() ? decompressor_->read(room) : input_.read(room);
  data.extend(count);
  return count != 0;
}

os::Block Source::read_all() {
  if (is_compressed()) {
    for (os::Block content; content.size() <= max_size_;) {
      if (!read_more(content)) return content;
    }
  } else if (auto content = input_.read_all(max_size_)) {
    return std::move(*content);
  }
  throw too_large(kNowhere, "the document");
}

BadInput Source::refusal(Explanation explanation, const std::string& label) const {
  if (explanation.error.status == Status::out_of_memory) throw std::bad_alloc();
  explanation.cause += advice(arguments_, explanation);
  return {name(), {0, explanation.line, explanation.column}, label + explanation.message()};
}

BadInput Source::refusal_at(const Position& position, Explanation explanation,
                            const std::string& label) const {
  explanation.error.offset = position.offset;
  if (content_ == Content::text) {
    explanation.line = position.line;
    explanation.column = position.column;
  }
  return refusal(std::move(explanation), label);
}

Failure Source::too_large(const Position& position, std::string_view what) const {
  const std::string reason =
      std::format("{} is larger than {} bytes; --max-size raises the limit", what, max_size_);
  // It may be good all the same.
  return Failure(BadInput(name(), position, reason).what());
}

void Document::refuse(Error error) const {
  Explanation explanation = explain(error, chars());
  if (error.status == Status::trailing_bytes && view_front(bytes().subspan(error.offset))) {
    explanation.cause += "; decode --lines reads values back to back";
  }
  throw source_.refusal(std::move(explanation));
}

}  // namespace canon::cli
