// How failure is reported.
#pragma once

#include <canon/export.h>
#include <canon/status.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <expected>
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
  explicit Exception(Error error) noexcept;
  [[nodiscard]] Error error() const noexcept { return error_; }

  // "wrong-type at byte 17: the value is of another type". explain() adds the path.
  [[nodiscard]] const char* what() const noexcept override;

 private:
  Error error_;
  std::array<char, 240> message_;
};

template <class T>
class Result;

namespace detail {

[[noreturn]] CANON_API void throw_error(Error error);

// What every Result has, with the meanings that std::expected gives them.
template <class T>
class ResultBase {
 public:
  [[nodiscard]] bool has_value() const noexcept { return held_.has_value(); }
  [[nodiscard]] Error error() const noexcept { return held_ ? Error() : held_.error(); }
  [[nodiscard]] Error error_or(Error fallback) const noexcept { return held_.error_or(fallback); }

  operator std::expected<T, Error>() const& { return held_; }
  operator std::expected<T, Error>() && { return std::move(held_); }

  // `next` takes the value and returns a Result, a Lookup or a std::expected<U, Error>.
  template <class Self, class Next>
  auto and_then(this Self&& self, Next&& next) {
    auto outcome = std::forward<Self>(self).held_.transform(std::forward<Next>(next));
    using Outcome = decltype(outcome)::value_type;
    return outcome ? *std::move(outcome) : Outcome(std::unexpected(outcome.error()));
  }

  // `change` takes the value and returns another.
  template <class Self, class Change>
  auto transform(this Self&& self, Change&& change) {
    auto changed = std::forward<Self>(self).held_.transform(std::forward<Change>(change));
    return Result<typename decltype(changed)::value_type>(std::move(changed));
  }

  // `recover` takes the Error and returns what converts to this kind of Result.
  template <class Self, class Recover>
  auto or_else(this Self&& self, Recover&& recover) -> std::remove_cvref_t<Self> {
    if (self.has_value()) return std::forward<Self>(self);
    return std::forward<Recover>(recover)(self.error());
  }

  // `change` takes the Error and returns any E. This gives a std::expected<T, E>.
  template <class Self, class Change>
  auto transform_error(this Self&& self, Change&& change) {
    return std::forward<Self>(self).held_.transform_error(std::forward<Change>(change));
  }

 protected:
  template <class... Arguments>
  explicit ResultBase(std::in_place_t /*tag*/, Arguments&&... arguments)
      : held_(std::forward<Arguments>(arguments)...) {}

  void require_value() const {
    if (!held_) throw_error(held_.error());
  }

  std::expected<T, Error> held_;
};

template <class E, class T>
concept ExpectedOf =
    std::same_as<E, std::expected<T, Error>> || std::same_as<E, std::unexpected<Error>>;

}  // namespace detail

// A T, or the Error that prevented it. It converts to and from std::expected<T, Error>, and differs
// in that every way to the T is checked, and throws Exception if there is none.
template <class T>
class [[nodiscard]] Result : public detail::ResultBase<T> {
  using Base = detail::ResultBase<T>;

 public:
  Result(T value) : Base(std::in_place, std::in_place, std::move(value)) {}
  Result(Error error) noexcept : Base(std::in_place, std::unexpect, error) {}
  Result(detail::ExpectedOf<T> auto expected) : Base(std::in_place, std::move(expected)) {}

  explicit operator bool() const noexcept
    requires(!std::same_as<T, bool>)
  {
    return this->has_value();
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
  explicit operator bool() const
    requires std::same_as<T, bool>
  = delete ("a Result<bool> is no condition: write *result, value_or(false) or has_value()");
#pragma GCC diagnostic pop

  [[nodiscard]] const T& value() const& { return checked(*this); }
  [[nodiscard]] T& value() & { return checked(*this); }
  // By value, so that `for (View item : *list.items())` does not dangle.
  [[nodiscard]] T value() && { return std::move(checked(*this)); }
  [[nodiscard]] T value_or(T fallback) const& { return this->held_.value_or(std::move(fallback)); }
  [[nodiscard]] T value_or(T fallback) && {
    return std::move(this->held_).value_or(std::move(fallback));
  }

  const T& operator*() const& { return checked(*this); }
  T& operator*() & { return checked(*this); }
  T operator*() && { return std::move(checked(*this)); }
  const T* operator->() const { return &checked(*this); }
  T* operator->() { return &checked(*this); }

 private:
  static auto& checked(auto& self) {
    self.require_value();
    return *self.held_;
  }
};

template <>
class [[nodiscard]] Result<void> : public detail::ResultBase<void> {
 public:
  Result() noexcept : ResultBase(std::in_place) {}
  // Status::ok is success.
  Result(Error error) noexcept : Result() {
    if (error.status != Status::ok) held_ = std::unexpected(error);
  }
  Result(detail::ExpectedOf<void> auto expected) noexcept : ResultBase(std::in_place, expected) {}

  explicit operator bool() const noexcept { return has_value(); }
  void value() const { require_value(); }
};

}  // namespace canon::inline CANON_ABI
