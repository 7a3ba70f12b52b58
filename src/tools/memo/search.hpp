// What an input pattern looks for in one folder.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace canon::memo {

class Search {
 public:
  // The names in the pattern, from this folder down. There is at least one.
  explicit Search(std::vector<std::string> parts);
  static const Search& for_everything();

  [[nodiscard]] bool takes_everything() const;
  // Whether the name is an input, with all that is below it.
  [[nodiscard]] bool takes(const std::string& name) const;
  // How the search goes on in a folder that it does not take, if it does.
  [[nodiscard]] std::optional<Search> below(const std::string& name) const;

  friend auto operator<=>(const Search&, const Search&) = default;

 private:
  void add_next(std::size_t part);
  [[nodiscard]] bool fits(std::size_t part, const std::string& name) const;
  [[nodiscard]] std::size_t last() const { return parts_->size() - 1; }

  std::shared_ptr<const std::vector<std::string>> parts_;
  std::set<std::size_t> next_;  // the parts that a name here may match
};

}  // namespace canon::memo
