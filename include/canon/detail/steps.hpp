// The shortcut by which <canon/codec.hpp> hands containers to a Writer. Nothing here is for
// callers.
#pragma once

#include <canon/writer.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace canon::inline CANON_ABI::detail {

template <class T>
struct Codec;

// A struct's key that was found to be short ASCII when it was compiled, padded with zeros.
struct PlainKey {
  std::array<char, 31> chars;
  std::uint8_t size;

  static constexpr bool holds(std::string_view key) {
    return key.size() <= sizeof chars &&
           std::ranges::all_of(key, [](char c) { return c >> 7 == 0; });
  }
  static constexpr PlainKey of(std::string_view key) {
    PlainKey plain{{}, static_cast<std::uint8_t>(key.size())};
    std::ranges::copy(key, plain.chars.begin());
    return plain;
  }
};

// One item to write. Programs are compiled against this layout.
struct Step {
  enum class To : std::uint8_t { string, integer, floating, map, array, boolean, null, bytes, key };

  const PlainKey* key;  // written first, unless it is null
  const void* content;
  std::uint64_t number;  // the content's size, a scalar's bits, or a count
  To to;
};

// How deep the value of a series of steps may nest.
inline constexpr std::size_t kMostStepLevels = 16;

// Writes steps after the `written` bytes that earlier ones made, and adds to that number. Nothing
// is part of the document before the `last` of them. False if the writer would have failed.
CANON_API bool take_steps(Writer& writer, std::span<const Step> steps, std::size_t& written,
                          bool last) noexcept;

// Stands in for a writer during one value whose counts are known and whose keys come in order. A
// call into the library costs more than a small item does, so items are noted and written many at
// a time. Content must last until finish().
class Steps {
 public:
  explicit Steps(Writer& writer) noexcept : writer_(writer) {}
  Steps(const Steps&) = delete;

  template <class T>
  void value(const T& content) {
    Codec<T>::write(*this, content);
  }

  void null() noexcept { add(To::null); }
  void boolean(bool value) noexcept { add(To::boolean, value ? 1 : 0); }
  template <Integer T>
  void integer(T value) noexcept {
    std::in_range<std::int64_t>(value) ? add(To::integer, static_cast<std::uint64_t>(value))
                                       : fail(Status::out_of_range);
  }
  void floating(double value) noexcept { add(To::floating, std::bit_cast<std::uint64_t>(value)); }
  void bytes(Bytes value) noexcept { add(To::bytes, value.size(), value.data()); }
  void string(std::string_view value) noexcept { add(To::string, value.size(), value.data()); }

  void begin_array(std::size_t count) noexcept { add(To::array, count); }
  void end_array() noexcept {}
  void begin_map(std::size_t count) noexcept { add(To::map, count); }
  void key(std::string_view name) noexcept { add(To::key, name.size(), name.data()); }
  void key(const PlainKey& name) noexcept { key_ = &name; }
  void end_map() noexcept {}

  void fail(Status /*status*/) noexcept { good_ = false; }

  // If this is false the writer is as it was, and its own calls will find the fault.
  [[nodiscard]] bool finish() noexcept {
    hand_over(true);
    return good_;
  }

 private:
  using To = Step::To;

  void add(To to, std::uint64_t number = 0, const void* content = nullptr) noexcept {
    *next_ = {std::exchange(key_, nullptr), content, number, to};
    if (++next_ == std::to_address(noted_.end())) [[unlikely]]
      hand_over(false);
  }

  void hand_over(bool last) noexcept {
    good_ = good_ && take_steps(writer_, {noted_.data(), next_}, written_, last);
    next_ = noted_.data();
  }

  Writer& writer_;
  std::array<Step, 64> noted_;
  Step* next_ = noted_.data();
  const PlainKey* key_ = nullptr;
  std::size_t written_ = 0;
  bool good_ = true;
};

}  // namespace canon::inline CANON_ABI::detail
