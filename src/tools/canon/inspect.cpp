// inspect: a hex dump with the meaning of each piece beside it.
#include <canon/context.hpp>
#include <canon/visit.hpp>
#include <canon/writer.hpp>

#include "tools/canon/commands.hpp"
#include "tools/canon/options.hpp"
#include "tools/canon/source.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {
namespace {

constexpr std::size_t kBytesPerRow = 12;
constexpr std::size_t kLongestQuote = 40;
constexpr std::size_t kDeepestIndent = 16;

class Dump {
 public:
  Dump(Bytes bytes, Output& output)
      : bytes_(bytes),
        output_(output),
        offset_width_(std::max<std::size_t>(4, std::to_string(bytes.size()).size())) {}

  void token(const Token& token) {
    if (token.role == Token::Role::end) {
      --depth_;
      return;
    }
    const std::size_t end = end_of(token);
    rows(end, meaning(token, end));
    if (token.kind == Kind::array || token.kind == Kind::map) ++depth_;
  }

  // The rest of the faulty item up to the fault, then a row that starts with the fault.
  void fault(Error error, const BadInput& refusal) {
    if (shown_ < error.offset) rows(error.offset, "the start of the faulty item");
    shown_ = error.offset;
    const std::size_t end = std::min(bytes_.size(), shown_ + kBytesPerRow);
    const std::size_t left = bytes_.size() - end;
    depth_ = 0;
    if (shown_ == end) {
      row(end, "the end of the input");
    } else {
      row(end, left == 0 ? "" : "and " + std::to_string(left) + " more");
    }
    output_.write(std::string(offset_width_ + 2, ' ') + "^^ " + refusal.without_name());
    output_.write("\n");
  }

 private:
  [[nodiscard]] std::size_t end_of(const Token& token) const {
    std::size_t at = token.offset + (token.role == Token::Role::key ? 0 : 1);
    if (token.kind == Kind::null || token.kind == Kind::boolean) return at;
    if (token.kind == Kind::floating) return at + sizeof(double);
    while (bytes_[at] >= 0x80) ++at;
    return at + 1 + token.content.size();
  }

  std::string meaning(const Token& token, std::size_t end) {
    const auto text = [&] {
      return std::string(*context_.to_text(bytes_.subspan(token.offset, end - token.offset)));
    };
    switch (token.kind) {
      case Kind::null:
      case Kind::boolean: return text();
      case Kind::integer: return "int " + text();
      case Kind::floating: return "float " + text();
      case Kind::bytes: return "bytes, length " + std::to_string(token.content.size());
      case Kind::string:
        return (token.role == Token::Role::key ? "key " : "string ") + quote(token.content);
      case Kind::array:
      case Kind::map: break;
    }
    return (token.kind == Kind::map ? "map of " : "array of ") + std::to_string(token.count);
  }

  std::string quote(Bytes string) {
    std::size_t size = std::min(string.size(), kLongestQuote);
    while (size < string.size() && (string[size] & 0xc0) == 0x80) --size;
    writer_.reset();
    writer_.string(as_chars(string.first(size)));
    const std::string shown = printable(*context_.to_text(writer_.finish()->bytes()));
    return size == string.size() ? shown : shown + "..., length " + std::to_string(string.size());
  }

  void rows(std::size_t end, const std::string& note) {
    row(std::min(end, shown_ + kBytesPerRow), note);
    while (shown_ < end) row(std::min(end, shown_ + kBytesPerRow), "");
  }

  void row(std::size_t end, const std::string& note) {
    const std::string offset = std::to_string(shown_);
    line_.assign(offset_width_ - offset.size(), ' ').append(offset).append(" ");
    for (; shown_ < end; ++shown_) line_.append(" ").append(hex(bytes_.subspan(shown_, 1)));
    if (!note.empty()) {
      line_.resize(offset_width_ + 3 * kBytesPerRow + 3 + 2 * std::min(depth_, kDeepestIndent),
                   ' ');
      if (depth_ > kDeepestIndent) line_ += "(depth " + std::to_string(depth_) + ") ";
      line_ += note;
    }
    output_.write(line_ += '\n');
  }

  Bytes bytes_;
  Output& output_;
  std::size_t offset_width_;
  std::size_t shown_ = 0;
  std::size_t depth_ = 0;
  std::string line_;
  Context context_;
  Writer writer_;
};

Exit run_inspect(const Arguments& arguments) {
  Source source(arguments, arguments.file(), Content::bytes);
  const Document document(source);
  Output output;
  Dump dump(document.bytes(), output);
  const auto walked = visit_tokens(document.bytes(), [&](const Token& token) {
    dump.token(token);
    return true;
  });
  if (!walked)
    dump.fault(walked.error(), source.refusal(explain(walked.error(), document.bytes())));
  output.finish();
  return walked ? Exit::success : Exit::found;
}

}  // namespace

const Command kInspect{
    .name = "inspect",
    .operands = {"[FILE]", 0, 1},
    .options = {&kMaxSize},
    .summary = "Show Canon bytes in hex, with what each piece means",
    .details = "On bad input it goes as far as it can, points at the fault and exits with 1.\n",
    .examples = "bxm-canon inspect order.canon\n",
    .run = run_inspect,
};

}  // namespace canon::cli
