// A tree that owns its content, to build and to edit.
#pragma once

#include <canon/view.hpp>

#include <bit>
#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>

namespace canon::inline CANON_ABI {

namespace detail {
class Arena;
struct MapEntry;
struct MapExtras;
struct ValueAccess;

// Exact even in a program linked with -ffast-math, where a cast makes every subnormal zero.
inline double widen(float value) noexcept {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude - 1 >= 0x7fffff) [[likely]]
    return static_cast<double>(value);
  return magnitude * (bits == magnitude ? 0x1p-149 : -0x1p-149);
}
inline double widen(double value) noexcept { return value; }
}  // namespace detail

// Copies are independent of each other. A decoded tree lies in a few blocks, which its copies and
// its large parts share until they are edited. A small part is copied out, and keeps none alive.
//
// A Value can hold what Canon cannot (NaN, ill-formed UTF-8, an unsigned number past int64, any
// depth); encoding refuses those. Like a standard container, it throws std::bad_alloc.
class CANON_API Value {
 public:
  struct Member {
    std::string_view key;
    const Value& value;
  };
  class Members;

  Value() noexcept = default;
  Value(std::nullptr_t) noexcept {}
  template <std::same_as<bool> T>
  Value(T value) noexcept : payload_{.integer = value}, shape_(shape(Kind::boolean)) {}
  template <detail::Integer T>
  Value(T value) noexcept
      : payload_{.integer = static_cast<std::int64_t>(value)},
        shape_(shape(Kind::integer, std::in_range<std::int64_t>(value) ? 0 : kPastInt64)) {}
  template <class T>
    requires std::same_as<T, double> || std::same_as<T, float>
  Value(T value) noexcept
      : payload_{.floating = detail::widen(value)}, shape_(shape(Kind::floating)) {}
  Value(std::string_view text) : Value(Kind::string, text) {}
  Value(const std::string& text) : Value(Kind::string, text) {}
  Value(const char* text) : Value(Kind::string, text) {}

  static Value bytes(Bytes content) { return {Kind::bytes, as_chars(content)}; }
  static Value array(std::initializer_list<Value> items = {});
  // Throws Exception for a repeated key.
  static Value map(std::initializer_list<std::pair<std::string_view, Value>> entries = {});

  Value(const Value& other);
  Value(Value&& other) noexcept
      : payload_(other.payload_), shape_(std::exchange(other.shape_, 0)), owner_(other.owner_) {}
  Value& operator=(Value other) noexcept {
    std::swap(payload_, other.payload_);
    std::swap(shape_, other.shape_);
    std::swap(owner_, other.owner_);
    return *this;
  }
  ~Value() {
    if (kind() >= Kind::bytes) release();
  }

  [[nodiscard]] Kind kind() const noexcept { return static_cast<Kind>(shape_ & kKindBits); }
  [[nodiscard]] bool is_null() const noexcept { return kind() == Kind::null; }

  // Status::wrong_type for a value of another kind. What they lend lasts until the next edit.
  Result<bool> as_bool() const noexcept;
  Result<std::int64_t> as_int() const noexcept;
  Result<double> as_float() const noexcept;
  Result<Bytes> as_bytes() const noexcept;
  Result<std::string_view> as_string() const noexcept;
  Result<std::size_t> count() const noexcept;  // of an array or a map
  Result<std::span<const Value>> items() const noexcept;
  Result<Members> entries() const noexcept;  // in key order

  // Null if there is no such key or index, or if this is not a map or an array.
  [[nodiscard]] const Value* find(std::string_view key) const noexcept;
  [[nodiscard]] const Value* find(std::size_t index) const noexcept;

  // These throw Exception where find() gives null.
  const Value& operator[](std::string_view key) const;
  const Value& operator[](std::size_t index) const;
  Value& operator[](std::size_t index);

  // Edits. A null becomes the map or array that is needed; any other kind throws Exception. As in
  // std::map, operator[] adds a missing key, and references into a map outlast edits of other keys.
  Value& operator[](std::string_view key);
  void push_back(Value item);
  void insert(std::size_t index, Value item);  // throws Exception for an index past the end

  // Whether there was anything to remove.
  bool erase(std::string_view key);
  bool erase(std::size_t index);

  bool operator==(const Value& other) const;

 private:
  friend struct detail::ValueAccess;
  using Array = std::vector<Value>;

  union Payload {
    std::int64_t integer;
    double floating;
    const char* chars;
    const Value* nodes;  // in an arena: the items, or keys and values in turn
    Array* array;
    detail::MapEntry* first_entry;
  };
  union Owner {
    detail::Arena* arena;       // holds the content, if that was decoded and is unedited
    detail::MapExtras* extras;  // of any other map; null for most
  };

  // A shape has the kind, then flags, then from bit 8 the size.
  static constexpr std::uint64_t kKindBits = 7;
  static constexpr std::size_t kPastInt64 = 1;  // in the place of an int's size
  static constexpr std::uint64_t shape(Kind kind, std::uint64_t size = 0) noexcept {
    return size << 8 | static_cast<std::uint8_t>(kind);
  }

  Value(Kind kind, std::string_view content);
  Value(Payload payload, std::uint64_t whole_shape, Owner owner) noexcept
      : payload_(payload), shape_(whole_shape), owner_(owner) {}
  void release() noexcept;

  Payload payload_{};
  std::uint64_t shape_ = 0;
  Owner owner_{};
};

// An entry of a map that is not in an arena, in a list in key order. Its key's bytes follow it.
struct detail::MapEntry {
  MapEntry* next;
  Value value;
  std::uint64_t key_shape;  // twice its size, and 1 more if it is not UTF-8

  [[nodiscard]] std::string_view key() const noexcept {
    return {reinterpret_cast<const char*>(this + 1), static_cast<std::size_t>(key_shape / 2)};
  }
};

// The entries of a map, as a forward range.
class Value::Members {
 public:
  class Iterator {
   public:
    using value_type = Member;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(const Value* node) noexcept : node_(node) {}
    explicit Iterator(const detail::MapEntry* entry) noexcept : entry_(entry) {}

    Member operator*() const noexcept {
      if (node_ == nullptr) return {entry_->key(), entry_->value};
      return {{node_->payload_.chars, static_cast<std::size_t>(node_->shape_ >> 8)}, node_[1]};
    }
    Iterator& operator++() noexcept {
      if (node_ == nullptr) {
        entry_ = entry_->next;
      } else {
        node_ += 2;
      }
      return *this;
    }
    Iterator operator++(int) noexcept {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Value* node_ = nullptr;
    const detail::MapEntry* entry_ = nullptr;
  };

  Members(Iterator first, Iterator last) noexcept : first_(first), last_(last) {}

  [[nodiscard]] Iterator begin() const noexcept { return first_; }
  [[nodiscard]] Iterator end() const noexcept { return last_; }

 private:
  Iterator first_;
  Iterator last_;
};

// Checks a document and makes a tree of it, which does not borrow from `bytes`. The way back is
// encode(), in <canon/codec.hpp>.
CANON_API Result<Value> decode(Bytes bytes) noexcept;

}  // namespace canon::inline CANON_ABI

template <>
struct std::hash<canon::Value> {
  CANON_API std::size_t operator()(const canon::Value& value) const;
};
