#include "tools/memo/search.hpp"

#include "tools/common/host.hpp"

namespace canon::memo {

constexpr std::string_view kAnyFolders = "**";

Search::Search(std::vector<std::string> parts)
    : parts_(std::make_shared<const std::vector<std::string>>(std::move(parts))) {
  add_next(0);
}

const Search& Search::for_everything() {
  static const Search search({std::string(kAnyFolders)});
  return search;
}

void Search::add_next(std::size_t part) {
  next_.insert(part);
  if (part != last() && (*parts_)[part] == kAnyFolders) add_next(part + 1);
}

bool Search::fits(std::size_t part, const std::string& name) const {
  return (*parts_)[part] == name || os::matches((*parts_)[part], name);
}

bool Search::takes_everything() const {
  return next_.contains(last()) && parts_->back() == kAnyFolders;
}

bool Search::takes(const std::string& name) const {
  return next_.contains(last()) && fits(last(), name);
}

std::optional<Search> Search::below(const std::string& name) const {
  Search inner = *this;
  inner.next_.clear();
  for (const std::size_t part : next_) {
    if ((*parts_)[part] == kAnyFolders) {
      inner.add_next(part);
    } else if (part != last() && fits(part, name)) {
      inner.add_next(part + 1);
    }
  }
  return inner.next_.empty() ? std::nullopt : std::optional(std::move(inner));
}

}  // namespace canon::memo
