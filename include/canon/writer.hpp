// Building a document from calls.
#pragma once

#include <canon/detail/writer_core.hpp>
#include <canon/explain.hpp>
#include <canon/hash.hpp>

#include <memory>
#include <utility>

namespace canon::inline CANON_ABI {

class Value;

namespace detail {
struct WriterMemory;
class CountedWriter;
class OneValue;
struct SpareWriter;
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

  Writer& null() noexcept { return tag(detail::kTag<Kind::null>); }
  Writer& boolean(bool value) noexcept { return tag(detail::tag_of(value)); }
  template <detail::Integer T>
  Writer& integer(T value) noexcept;
  Writer& floating(double value) noexcept;
  Writer& bytes(Bytes value) noexcept;
  Writer& string(std::string_view value) noexcept;
  Writer& value(View ready) noexcept;
  Writer& value(const Value& tree) noexcept;

  Writer& begin_array() noexcept { return begin<Kind::array>(); }
  Writer& end_array() noexcept;
  Writer& begin_map() noexcept { return begin<Kind::map>(); }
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
  friend class detail::CountedWriter;
  friend struct detail::SpareWriter;
  friend class detail::OneValue;

  // The common case of each call is inlined, and the library has the rest.
  bool ready_for_value(std::size_t size) noexcept {
    if (core_.takes_value() && core_.has_room(core_.out, size)) [[likely]]
      return true;
    return prepare(core_.takes_value(), size);
  }
  Writer& end_value(std::uint8_t* end) noexcept {
    core_.end_value(end);
    return *this;
  }
  Writer& tag(std::uint8_t byte) noexcept {
    return ready_for_value(0) ? end_value(detail::put_tag(core_.out, byte)) : *this;
  }
  template <Kind Of>
  Writer& begin() noexcept {
    return !ready_for_value(0) || core_.begin_container<Of>() ? *this : fail(Status::too_deep);
  }

  // Makes room for `size` bytes, if the call is allowed. False if the writer has failed.
  bool prepare(bool allowed, std::size_t size) noexcept;
  Writer& any_key(std::string_view name) noexcept;
  Writer& end_any_array() noexcept;
  template <class Job>
  bool with_emitter(Job job) noexcept;

  detail::WriterCore core_;
  std::unique_ptr<detail::WriterMemory> memory_;  // null only after a failure or a move
  Status status_ = Status::ok;
};

template <detail::Integer T>
inline Writer& Writer::integer(T value) noexcept {
  if (!std::in_range<std::int64_t>(value)) return fail(Status::out_of_range);
  if (!ready_for_value(0)) return *this;
  return end_value(detail::put_integer(core_.out, static_cast<std::int64_t>(value)));
}

inline Writer& Writer::floating(double value) noexcept {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (detail::float_status(bits) != Status::ok) return fail(detail::float_status(bits));
  return ready_for_value(0) ? end_value(detail::put_float(core_.out, bits)) : *this;
}

inline Writer& Writer::string(std::string_view value) noexcept {
  if (!ready_for_value(value.size())) return *this;
  std::uint8_t* const end = detail::put_string(core_.out, value);
  return end != nullptr ? end_value(end) : fail(Status::invalid_utf8);
}

inline Writer& Writer::key(std::string_view name) noexcept {
  return core_.try_key(as_bytes(name)) ? *this : any_key(name);
}

inline Writer& Writer::end_array() noexcept {
  return core_.try_end_array() ? *this : end_any_array();
}

}  // namespace canon::inline CANON_ABI
