// The shortcut for values whose type gives their counts and the order of their keys. They need no
// stack and no sort, so they go straight into the writer's buffer, at a place kept in a register.
#pragma once

#include <canon/writer.hpp>

namespace canon::inline CANON_ABI::detail {

// How deep the type of such a value may nest.
inline constexpr std::size_t kMostCountedLevels = 20;

// A struct's key. One that is short ASCII is encoded when it is compiled.
struct FieldKey {
  consteval explicit FieldKey(std::string_view name) : text(name) {
    if (name.size() >= encoded.size()) return;
    for (std::size_t i = 0; i < name.size(); ++i) {
      encoded[1 + i] = static_cast<std::uint8_t>(name[i]);
      if (encoded[1 + i] >= 0x80) return;
    }
    encoded[0] = static_cast<std::uint8_t>(name.size());
    is_encoded = true;
  }

  std::array<std::uint8_t, 32> encoded{};
  std::string_view text;
  bool is_encoded = false;
};

// Has the calls of a Writer. It accepts or declines: after a fault it goes on to no effect, and the
// writer's own calls then find the cause and the path.
//
// Each value first tests for room. What it and the next key then write, apart from content that
// it asked room for, fits in the 256 bytes that has_room() keeps in hand.
class CountedWriter {
 public:
  // If this is false the writer is as it was.
  template <class T>
  static bool write(Writer& writer, const T& content) {
    WriterCore& core = writer.core_;
    if (!core.takes_value() || core.levels_left() < kMostCountedLevels ||
        !writer.ready_for_value(0))
      return false;
    Shared shared{writer, core.limit()};
    std::uint8_t* const end = put(core.out, shared, content);
    if (!shared.declined) core.end_value(end);
    return !shared.declined;
  }

  template <class T>
  CANON_INLINE void value(const T& content) {
    out_ = put(out_, shared_, content);
  }
  template <class T>
  CANON_INLINE void value_not_null(const T& content) {
    const std::size_t start = size();
    value(content);
    if (size() == start + 1 && out_[-1] == kTag<Kind::null>) fail(Status::ambiguous);
  }

  CANON_INLINE void null() { out_ = put_tag(room(), kTag<Kind::null>); }
  CANON_INLINE void boolean(bool value) { out_ = put_tag(room(), tag_of(value)); }
  template <Integer T>
  CANON_INLINE void integer(T value) {
    if (!std::in_range<std::int64_t>(value)) fail(Status::out_of_range);
    out_ = put_integer(room(), static_cast<std::int64_t>(value));
  }
  CANON_INLINE void floating(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    if (float_status(bits) != Status::ok) fail(float_status(bits));
    out_ = put_float(room(), bits);
  }
  void bytes(Bytes value) {
    if (!has_room(value.size())) return;
    out_ = std::copy(value.begin(), value.end(), put_header<Kind::bytes>(out_, value.size()));
  }
  CANON_INLINE void string(std::string_view value) {
    if (has_room(value.size())) end_text(put_string(out_, value));
  }

  template <Kind Of>
  CANON_INLINE void begin(std::size_t count) {
    out_ = put_header<Of>(room(), count);
  }
  void end_array() {}
  void end_map() {}
  void key(std::string_view name) {
    if (has_room(name.size())) end_text(put_text_inline(out_, as_bytes(name)));
  }
  CANON_INLINE void key(const FieldKey& name) {
    if (!name.is_encoded) return key(name.text);
    std::memcpy(out_, name.encoded.data(), 16);
    if (name.text.size() >= 16) std::memcpy(out_ + 16, name.encoded.data() + 16, 16);
    out_ += 1 + name.text.size();
  }

  // It starts over, since what failed may not have tested for room.
  CANON_INLINE void fail(Status /*status*/) {
    shared_.declined = true;
    out_ = shared_.writer.core_.out;
  }

 private:
  struct Shared {
    Writer& writer;
    const std::uint8_t* limit;
    bool declined = false;
  };

  CountedWriter(std::uint8_t* out, Shared& shared) : out_(out), shared_(shared) {}

  // Each value has a writer of its own, whose address no call that is left out of line can see.
  template <class T>
  static inline std::uint8_t* put(std::uint8_t* out, Shared& shared, const T& content) {
    CountedWriter writer(out, shared);
    Encoding<T>::write(writer, content);
    return writer.out_;
  }

  // Gives `out` as it is after the buffer has moved, or else declines and gives the value's start.
  CANON_API static std::uint8_t* grow(Shared& shared, std::uint8_t* out, std::size_t size) noexcept;

  [[nodiscard]] std::size_t size() const { return between(shared_.writer.core_.out, out_); }
  CANON_INLINE std::uint8_t* room() {
    if (out_ > shared_.limit) [[unlikely]]
      return grow(shared_, out_, 0);
    return out_;
  }
  CANON_INLINE bool has_room(std::size_t size) {
    if (shared_.limit - out_ >= static_cast<std::ptrdiff_t>(size)) [[likely]]
      return true;
    out_ = grow(shared_, out_, size);
    return !shared_.declined;
  }
  CANON_INLINE void end_text(std::uint8_t* end) {
    out_ = end;
    if (end == nullptr) [[unlikely]]
      fail(Status::invalid_utf8);
  }

  std::uint8_t* out_;
  Shared& shared_;
};

}  // namespace canon::inline CANON_ABI::detail
