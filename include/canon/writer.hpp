// Building a document from calls.
#pragma once

#include <canon/explain.hpp>
#include <canon/hash.hpp>

#include <memory>
#include <utility>

namespace canon::inline CANON_ABI {

class Value;

namespace detail {
class WriterState;
template <class T>
struct Encoding;
}  // namespace detail

// Keys may come in any order. The first failure sticks, and later calls do nothing, so testing
// finish() is enough. A repeated key is found when its map ends.
class CANON_API Writer {
 public:
  Writer() noexcept;
  Writer(Writer&& other) noexcept;
  Writer& operator=(Writer&& other) noexcept;
  ~Writer();

  // Anything that <canon/codec.hpp> can encode: numbers, strings, a View or a Value, standard
  // containers, and structs.
  template <class T>
  Writer& value(const T& content) {
    detail::Encoding<T>::write(*this, content);
    return *this;
  }

  Writer& null() noexcept;
  Writer& boolean(bool value) noexcept;
  template <detail::Integer T>
  Writer& integer(T value) noexcept {
    return std::in_range<std::int64_t>(value) ? int64(static_cast<std::int64_t>(value))
                                              : fail(Status::out_of_range);
  }
  Writer& floating(double value) noexcept;
  Writer& bytes(Bytes value) noexcept;
  Writer& string(std::string_view value) noexcept;
  Writer& value(View ready) noexcept;
  Writer& value(const Value& tree) noexcept;

  Writer& begin_array() noexcept;
  Writer& end_array() noexcept;
  Writer& begin_map() noexcept;
  Writer& key(std::string_view name) noexcept;
  Writer& end_map() noexcept;

  // Makes `status` the failure at the present place, unless there is one already.
  Writer& fail(Status status) noexcept;
  [[nodiscard]] Status status() const noexcept { return status_; }

  // The finished document, borrowed until reset(); or only its Canon hash.
  Lookup finish() & noexcept;
  Result<Digest> hash() noexcept;

  // The failure, with the path at which it happened.
  [[nodiscard]] Explanation explain() const;

  // Forgets the document and any failure, and keeps the memory for the next one.
  void reset() noexcept;

 private:
  friend class detail::WriterState;
  Writer& int64(std::int64_t value) noexcept;

  std::unique_ptr<detail::WriterState> state_;  // null only after a failure or a move
  Status status_ = Status::ok;
};

}  // namespace canon::inline CANON_ABI
