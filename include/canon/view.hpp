// Reading canonical bytes where they lie. Nothing here copies them.
#pragma once

#include <canon/detail/lease.hpp>
#include <canon/result.hpp>
#include <canon/types.hpp>

#include <algorithm>
#include <iterator>
#include <optional>
#include <type_traits>

namespace canon::inline CANON_ABI {

class Lookup;
template <class Element>
class Children;
struct Entry;

namespace detail {
struct ViewAccess;
}

// One value inside checked bytes, which must stay alive and unchanged. Errors carry the offset of
// the value in those bytes, so explain() can name its path.
class CANON_API View {
 public:
  [[nodiscard]] Kind kind() const noexcept;
  [[nodiscard]] bool is_null() const noexcept { return kind() == Kind::null; }

  // This value as a document in its own right, and where it starts in the bytes that were checked.
  [[nodiscard]] Bytes bytes() const noexcept { return {data_, size_}; }
  [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

  // Status::wrong_type for a value of another kind. An int is not a float.
  Result<bool> as_bool() const noexcept;
  Result<std::int64_t> as_int() const noexcept;
  Result<double> as_float() const noexcept;
  Result<Bytes> as_bytes() const noexcept;
  Result<std::string_view> as_string() const noexcept;
  Result<std::size_t> count() const noexcept;  // of an array or a map
  Result<Children<View>> items() const noexcept;
  Result<Children<Entry>> entries() const noexcept;  // in key order

  // Status::not_found, wrong_type or bad_path. Each steps over what lies before the value, so use
  // items() or entries() to see them all. A path is as in <canon/paths.hpp>. Of one that can match
  // several values this gives the first, and only then does it allocate.
  Lookup operator[](std::string_view key) const noexcept;
  Lookup operator[](std::size_t index) const noexcept;
  Lookup at_path(std::string_view path) const noexcept;

  friend bool operator==(const View& a, const View& b) noexcept {
    return as_chars(a.bytes()) == as_chars(b.bytes());
  }

 private:
  friend struct detail::ViewAccess;
  View(const std::uint8_t* data, std::size_t size, std::size_t offset) noexcept
      : data_(data), size_(size), offset_(offset) {}

  const std::uint8_t* data_;
  std::size_t size_;
  std::size_t offset_;
};

struct Entry {
  std::string_view key;
  View value;
};

namespace detail {

// A place among the children of an array or a map.
struct Position {
  Entry current;
  const std::uint8_t* end;  // of the container
  std::size_t left;         // children, counting the current one
  bool in_map;

  CANON_API void advance() noexcept;
};

}  // namespace detail

// The items of an array or the entries of a map, as a forward range.
template <class Element>
class Children {
 public:
  class Iterator {
   public:
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;

    Iterator() = default;
    explicit Iterator(const detail::Position& position) noexcept : position_(position) {}

    Element operator*() const {
      if (left() == 0) detail::throw_error({Status::not_found});
      if constexpr (std::is_same_v<Element, Entry>) {
        return position_->current;
      } else {
        return position_->current.value;
      }
    }
    Iterator& operator++() noexcept {
      if (position_) position_->advance();
      return *this;
    }
    Iterator operator++(int) noexcept {
      Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const noexcept { return left() == other.left(); }

   private:
    [[nodiscard]] std::size_t left() const noexcept { return position_ ? position_->left : 0; }

    std::optional<detail::Position> position_;
  };

  explicit Children(const detail::Position& first) noexcept : first_(first) {}

  [[nodiscard]] Iterator begin() const noexcept { return Iterator(first_); }
  [[nodiscard]] Iterator end() const noexcept { return {}; }
  [[nodiscard]] std::size_t size() const noexcept { return first_.left; }

 private:
  detail::Position first_;
};

// A Result that points into memory. If that is a Context's, it stays as it is while the result or a
// copy lives.
template <class T>
class [[nodiscard]] Borrowed : public Result<T> {
 public:
  using Result<T>::Result;
  Borrowed(const Result<T>& result, detail::Lease lease) noexcept
      : Result<T>(result), lease_(std::move(lease)) {}

 protected:
  detail::Lease lease_;
};

// A Result<View> that can be read like a View and hands its error on, so that
// `doc["items"][0]["name"].as_string()` needs one test.
class [[nodiscard]] Lookup : public Borrowed<View> {
 public:
  using Borrowed::Borrowed;

  Result<bool> as_bool() const noexcept { return then(&View::as_bool); }
  Result<std::int64_t> as_int() const noexcept { return then(&View::as_int); }
  Result<double> as_float() const noexcept { return then(&View::as_float); }
  Result<Bytes> as_bytes() const noexcept { return then(&View::as_bytes); }
  Result<std::string_view> as_string() const noexcept { return then(&View::as_string); }
  Result<std::size_t> count() const noexcept { return then(&View::count); }
  Result<Children<View>> items() const noexcept { return then(&View::items); }
  Result<Children<Entry>> entries() const noexcept { return then(&View::entries); }

  Lookup operator[](std::string_view key) const noexcept {
    return *this ? part(value()[key]) : *this;
  }
  Lookup operator[](std::size_t index) const noexcept {
    return *this ? part(value()[index]) : *this;
  }
  Lookup at_path(std::string_view path) const noexcept {
    return *this ? part(value().at_path(path)) : *this;
  }

 private:
  Lookup part(const Result<View>& found) const noexcept { return {found, lease_}; }

  template <class T>
  Result<T> then(Result<T> (View::*read)() const noexcept) const noexcept {
    if (!*this) return error();
    return (value().*read)();
  }
};

// Accepts exactly one canonical value.
CANON_API Result<void> check(Bytes bytes) noexcept;

// Checks a document and gives a view of it.
CANON_API Lookup view(Bytes bytes) noexcept;
Lookup view(const Buffer&& temporary) = delete;

// The same for the first of several documents put back to back; the next starts bytes().size()
// on. After Status::unexpected_end or length_too_large, more input may complete the value.
CANON_API Lookup view_front(Bytes bytes) noexcept;
Lookup view_front(const Buffer&& temporary) = delete;

}  // namespace canon::inline CANON_ABI
