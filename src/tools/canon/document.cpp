#include "tools/canon/document.hpp"

#include <canon/view.hpp>

namespace canon::cli {

void require_path(std::string_view path) {
  const auto checked = check_path(path);
  if (!checked) throw Failure(quoted(path) + ": " + explain(checked.error(), path).message());
}

Failure too_large(const std::string& place, std::string_view what, std::uint64_t max_size) {
  return Failure(place + ": the " + std::string(what) + " is larger than " +
                 std::to_string(max_size) + " bytes; --max-size raises the limit");
}

Document::Document(Source& input) : name_(input.name()) {
  auto content = input.read_all(input.max_size());
  if (!content) throw too_large(printable(name_), "document", input.max_size());
  content_ = std::move(*content);
}

void Document::refuse(Error error) const {
  Explanation explanation = explain(error, chars());
  if (error.status == Status::trailing_bytes && view_front(bytes().subspan(error.offset))) {
    explanation.cause += "; decode --lines reads values back to back";
  }
  throw refusal(name_, explanation);
}

}  // namespace canon::cli
