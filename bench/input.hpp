// What the benchmarks work on.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

// Documents back to back, as a file holds them, with the padding that simdjson needs at the end.
// Copies share them.
class Documents {
 public:
  explicit Documents(const std::vector<std::string>& documents);

  std::string_view operator[](std::size_t index) const { return parts_[index]; }
  [[nodiscard]] auto begin() const { return parts_.begin(); }
  [[nodiscard]] auto end() const { return parts_.end(); }
  [[nodiscard]] std::size_t count() const { return parts_.size(); }
  [[nodiscard]] std::size_t total_size() const { return total_size_; }

 private:
  std::shared_ptr<char[]> storage_;
  std::vector<std::string_view> parts_;
  std::size_t total_size_ = 0;
};

// An input that has not been read or made yet.
struct Source {
  // files or file-records; records, tables, numbers, text or shuffled, if generated; or awkward
  std::string family;
  std::string name;  // ends in .ndjson if each line is a document
  std::function<std::string()> content;
};

// One document, or many records, as text and as Canon bytes.
struct Input {
  std::string family;
  std::string name;
  Documents text;
  Documents bytes;
};

// Both throw canon::Exception for text that Canon refuses.
Input make_input(std::string family, std::string name, const std::vector<std::string>& texts);
Input load(const Source& source);

std::vector<Source> folder_sources(const std::filesystem::path& folder);
std::vector<Source> generated_sources();
std::vector<Source> awkward_sources();
// What the awkward shapes are compared with.
Source ordinary_source();

}  // namespace bench
