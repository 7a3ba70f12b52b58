// All of an input, in memory.
#pragma once

#include <canon/result.hpp>

#include "tools/common/failure.hpp"
#include "tools/common/input.hpp"

namespace canon::cli {

// `place` is already printable, and `what` is "document", "line" or "value".
Failure too_large(const std::string& place, std::string_view what, std::uint64_t max_size);

// Throws unless a path from the command line is well-formed.
void require_path(std::string_view path);

class Source : public Input {
 public:
  // `max_size` is the limit on a document, or on one record of many.
  Source(std::string_view path, std::uint64_t max_size) : Input(path), max_size_(max_size) {}

  [[nodiscard]] std::uint64_t max_size() const { return max_size_; }

 private:
  std::uint64_t max_size_;
};

class Document {
 public:
  explicit Document(Source&& input) : Document(input) {}
  explicit Document(Source& input);

  [[nodiscard]] std::string_view chars() const { return content_.view(); }
  [[nodiscard]] Bytes bytes() const { return as_bytes(chars()); }

  // The result of a job on this document. If the library refused it, throws the explanation.
  template <class T>
  T accept(Result<T> result) const {
    if (!result) refuse(result.error());
    return *std::move(result);
  }

 private:
  [[noreturn]] void refuse(Error error) const;

  std::string name_;
  os::Block content_;
};

}  // namespace canon::cli
