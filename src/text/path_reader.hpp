// Reading a path of RFC 9535, less its filters, in place.
#pragma once

#include <optional>
#include <string>

#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

struct Slice {
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> end;
  std::int64_t step = 1;

  // Whether it takes this item of an array of `count` (section 2.3.4.2).
  [[nodiscard]] bool takes(std::size_t index, std::size_t count) const;
};

struct Selector {
  enum class Type : std::uint8_t { name, wildcard, index, slice };

  Type type = Type::wildcard;
  Bytes spelling{};  // of a name, with its escapes and without its quotes
  std::int64_t index = 0;
  Slice slice{};
  bool descends = false;     // its segment starts with `..`
  bool ends_segment = true;  // no comma follows

  [[nodiscard]] std::string name() const;
  // Negative, zero or positive as the name is below, equal to or above `key`.
  [[nodiscard]] int compare(Bytes key) const;
  [[nodiscard]] bool is_singular() const {
    return !descends && ends_segment && (type == Type::name || type == Type::index);
  }
};

class PathReader {
 public:
  explicit PathReader(std::string_view path);

  // None at the end of the path, or at a fault.
  std::optional<Selector> next();
  // How far it has read. After a fault: Status::bad_path and its place.
  [[nodiscard]] Stop stop() const { return {status_, p_}; }

 private:
  bool take(char wanted);
  void skip_space();
  std::optional<Selector> segment();
  std::optional<Selector> shorthand();
  std::optional<Selector> bracketed();
  std::optional<Selector> quoted_name(char quote);
  std::optional<Selector> index_or_slice();
  bool optional_integer(std::optional<std::int64_t>& number);

  const std::uint8_t* p_;
  const std::uint8_t* end_;
  Status status_ = Status::ok;
  bool in_brackets_ = false;
  bool descends_ = false;
};

}  // namespace canon::inline CANON_ABI::detail
