#include "tools/canon/input.hpp"

#include <canon/view.hpp>

#include "tools/common/read.hpp"

namespace canon::cli {

Input::Input(std::string_view path, std::uint64_t max_size) : max_size_(max_size) {
  if (path == "-") {
    file_ = os::Descriptor::standard_input();
    file_.set_name("<stdin>");
  } else {
    file_ = os::Descriptor::open_to_read(std::string(path));
  }
  first_size_ = file_.size();
  if (!first_size_) file_.widen_pipe();
}

void Input::confirm_not_shrunk() const {
  if (first_size_ && file_.size() < first_size_) {
    throw Failure(printable(name()) + ": the file shrank while it was being read");
  }
}

Document::Document(const Input& input) : name_(input.name()) {
  auto content = os::read_at_most(input.file(), input.max_size());
  if (!content) throw too_large(printable(name_), "document", input.max_size());
  input.confirm_not_shrunk();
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
