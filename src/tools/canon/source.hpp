// An input of bxm-canon, and all of one in memory.
#pragma once

#include <algorithm>

#include "tools/canon/bad_input.hpp"
#include "tools/canon/decompressor.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {

enum class Content : std::uint8_t { text, bytes };

// Text if --text, --lines or --each is given.
Content content_by_options(const Arguments& arguments);

// Text in gzip or zstd is decompressed. Sizes and offsets are then those of the text.
class Source {
 public:
  Source(const Arguments& arguments, std::string_view path, Content content);

  [[nodiscard]] const Input& input() const { return input_; }
  [[nodiscard]] const std::string& name() const { return input_.name(); }
  [[nodiscard]] Content content() const { return content_; }
  // The limit on a document, or on one record of many.
  [[nodiscard]] std::uint64_t max_size() const { return max_size_; }

  // Before any read: lets the first byte decide the content, since no text starts with a tag.
  void detect_content();
  [[nodiscard]] bool is_compressed();
  // Whether input().read_at() gives what read() does.
  [[nodiscard]] bool is_seekable() { return input_.stamp() && !is_compressed(); }
  // Whether `output` will replace this file. Throws if text would replace compressed text.
  bool is_replaced_by(Output& output);

  [[nodiscard]] bool readable(std::chrono::milliseconds patience) const;
  // Waits for more, and appends it. False at the end.
  bool read_more(os::Block& data);
  [[nodiscard]] os::Block read_all();

  // With advice. `label` names one record of many, as in "record 7: ".
  [[nodiscard]] BadInput refusal(Explanation explanation, const std::string& label = {}) const;
  // The same for an explanation of part of the input, whose fault is at `position` in the whole.
  [[nodiscard]] BadInput refusal_at(const Position& position, Explanation explanation,
                                    const std::string& label = {}) const;
  // `what` is such as "the document".
  [[nodiscard]] Failure too_large(const Position& position, std::string_view what) const;

 private:
  const Arguments& arguments_;
  std::uint64_t max_size_;
  Input input_;
  Content content_;
  bool looked_at_start_ = false;
  std::unique_ptr<Decompressor> decompressor_;
};

class Document {
 public:
  explicit Document(Source& source) : source_(source), content_(source.read_all()) {}

  [[nodiscard]] std::string_view chars() const { return content_.view(); }
  [[nodiscard]] Bytes bytes() const { return as_bytes(chars()); }

  // The result of a job on this document. If the library refused it, throws BadInput.
  template <class T>
  T accept(const Result<T>& result) const {
    if (!result) refuse(result.error());
    return result.value();
  }
  [[noreturn]] void refuse(Error error) const;

 private:
  const Source& source_;
  os::Block content_;
};

// Calls `handle(path)`, which returns an Exit, and returns the worst of those. A file that fails
// does not stop the others. What is written is sent at once, to keep its place among the errors.
template <class Handle>
Exit for_each_file(const Arguments& arguments, Output& output, Handle handle) {
  Exit worst = Exit::success;
  for (const std::string_view path : arguments.files()) {
    try {
      worst = std::max(worst, handle(path));
    } catch (const std::exception& error) {
      output.flush();
      report(error);
      worst = Exit::error;
    }
    output.flush();
  }
  return worst;
}

}  // namespace canon::cli
