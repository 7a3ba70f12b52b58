// The spelling of paths: `$`, then steps like `.name`, `[0]` and `["any key"]`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

void append_key_step(std::string& path, Bytes key);
void append_index_step(std::string& path, std::size_t index);

// A path for a message, where it must be short and safe to show rather than exact.
class ShownPath {
 public:
  void add_key(Bytes key);
  void add_index(std::size_t index);
  // Adds steps that were gathered from the inside out.
  void add_reversed(const ShownPath& inner);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::string> steps_;
};

// A piece of input for a message: cut short, and safe to show.
std::string excerpt(std::string_view text);

struct PathStep {
  bool is_key;
  std::size_t index;
  Bytes spelling;  // of the key, with its escapes

  // Negative, zero or positive as this step's key is below, equal to or above `key`.
  [[nodiscard]] int compare(Bytes key) const;
};

// Reads a path in place.
class PathReader {
 public:
  explicit PathReader(std::string_view path);

  // None at the end of the path, or at a fault.
  std::optional<PathStep> next();
  // After next() gave none: the end, or Status::bad_path and its place.
  [[nodiscard]] Stop stop() const { return {status_, p_}; }

 private:
  bool take(char wanted);
  std::optional<PathStep> name();
  std::optional<PathStep> quoted_key();
  std::optional<PathStep> index();

  const std::uint8_t* p_;
  const std::uint8_t* end_;
  Status status_ = Status::ok;
};

}  // namespace canon::inline CANON_ABI::detail
