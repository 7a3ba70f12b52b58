// What the benchmarks work on.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

// Documents back to back, as a file holds them, with the padding that simdjson needs at the end.
class Documents {
 public:
  explicit Documents(const std::vector<std::string>& documents);
  Documents(Documents&&) = default;

  std::string_view operator[](std::size_t index) const { return parts_[index]; }
  [[nodiscard]] std::size_t count() const { return parts_.size(); }
  [[nodiscard]] std::size_t total_size() const { return total_size_; }

 private:
  std::vector<char> storage_;
  std::vector<std::string_view> parts_;
  std::size_t total_size_ = 0;
};

// An input that has not been read or made yet.
struct Source {
  std::string set;     // files, generated, held-out or awkward
  std::string family;  // corpus, records, tables, numbers, text, shuffled or awkward
  std::string name;    // ends in .ndjson if each line is a document
  std::function<std::string()> content;
  double cost_limit = 0;  // of an awkward shape: its time per byte over the ordinary document's
};

// One document, or many records, as text and as Canon bytes.
struct Input {
  Source source;
  Documents text;
  Documents bytes;
};

// Throws canon::Exception for text that Canon refuses.
Input load(const Source& source);

Source file_source(const std::string& set, const std::filesystem::path& file);
std::vector<Source> folder_sources(const std::filesystem::path& folder);

std::vector<Source> generated_sources();
// Not to be tuned on: other seeds, other shapes, and real files from Debian's packages.
std::vector<Source> held_out_sources();
std::vector<Source> awkward_sources();
// What the awkward shapes are compared with.
Source ordinary_source();

}  // namespace bench
