// How failure is reported.
#pragma once

#include <canon/export.h>
#include <canon/status.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

namespace canon::inline CANON_ABI {

// Status::ok, Status::overlong_varint and the rest of <canon/status.h>.
#define CANON_ENUMERATOR(number, c_name, cpp_name, name, meaning) cpp_name = (number),
enum class Status : std::int32_t { CANON_STATUSES(CANON_ENUMERATOR) };
#undef CANON_ENUMERATOR

// A static string such as "overlong-varint".
CANON_API const char* name(Status status) noexcept;

// Whether the status is a refusal of text.
constexpr bool is_text(Status status) noexcept {
  return CANON_IS_TEXT_STATUS(static_cast<std::int32_t>(status));
}

// For the cause, line, column and path, see explain().
struct Error {
  Status status = Status::ok;
  std::size_t offset = 0;  // in bytes, into the input that was refused

  friend bool operator==(const Error&, const Error&) = default;
};

// Thrown on taking the value of a failed Result, and by the edits of a Value that say so.
class CANON_API Exception : public std::exception {
 public:
  explicit Exception(Error error) noexcept : error_(error) {}
  [[nodiscard]] Error error() const noexcept { return error_; }
  [[nodiscard]] const char* what() const noexcept override;

 private:
  Error error_;
};

namespace detail {
[[noreturn]] CANON_API void throw_error(Error error);
}

// A T, or the Error that prevented it. Every way to the T is checked, and throws if there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) noexcept : error_(error) {}

  explicit operator bool() const noexcept { return value_.has_value(); }
  [[nodiscard]] Error error() const noexcept { return error_; }

  [[nodiscard]] const T& value() const& { return checked(*this); }
  [[nodiscard]] T& value() & { return checked(*this); }
  // By value, so that `for (View item : *list.items())` does not dangle.
  [[nodiscard]] T value() && { return std::move(checked(*this)); }
  [[nodiscard]] T value_or(T fallback) const { return value_ ? *value_ : std::move(fallback); }

  const T& operator*() const& { return checked(*this); }
  T& operator*() & { return checked(*this); }
  T operator*() && { return std::move(checked(*this)); }
  const T* operator->() const { return &checked(*this); }
  T* operator->() { return &checked(*this); }

 private:
  template <class Self>
  static auto& checked(Self& self) {
    if (!self.value_) detail::throw_error(self.error_);
    return *self.value_;
  }

  std::optional<T> value_;
  Error error_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) noexcept : error_(error) {}

  explicit operator bool() const noexcept { return error_.status == Status::ok; }
  [[nodiscard]] Error error() const noexcept { return error_; }
  void value() const {
    if (!*this) detail::throw_error(error_);
  }

 private:
  Error error_;
};

}  // namespace canon::inline CANON_ABI
