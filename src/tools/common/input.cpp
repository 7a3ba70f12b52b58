#include "tools/common/input.hpp"

#include "tools/common/failure.hpp"
#include "tools/common/read.hpp"

namespace canon::cli {

Input::Input(std::string_view path) {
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

std::optional<os::Block> Input::read_all(std::uint64_t limit) {
  auto content = os::read_at_most(file_, limit);
  confirm_not_shrunk();
  return content;
}

}  // namespace canon::cli
