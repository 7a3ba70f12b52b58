// A file named on the command line, where "-" is standard input.
#pragma once

#include <canon/result.hpp>

#include <string>
#include <string_view>

#include "tools/canon/failure.hpp"
#include "tools/common/descriptor.hpp"
#include "tools/common/memory.hpp"

namespace canon::cli {

class Input {
 public:
  // `max_size` is the limit on a document, or on one record of many.
  Input(std::string_view path, std::uint64_t max_size);

  [[nodiscard]] const os::Descriptor& file() const { return file_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] std::uint64_t max_size() const { return max_size_; }

  // What was read of a file that has shrunk could pass for all of it, so this throws.
  void confirm_not_shrunk() const;

 private:
  os::Descriptor file_;
  std::optional<std::uint64_t> first_size_;
  std::uint64_t max_size_;
};

// All of an input, in memory.
class Document {
 public:
  explicit Document(const Input& input);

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
