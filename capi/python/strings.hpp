// Python's str from UTF-8 that the library has checked. Null means that memory ran out.
#pragma once

#include <array>
#include <cstring>

#include "python.hpp"

namespace bxm_canon {

// A text's first and last bytes. With its size, they tell apart all texts of up to 16 bytes.
struct Ends {
  static constexpr size_t kCovered = 16;

  uint64_t first = 0;
  uint64_t last = 0;

  template <class Word>
  static Word load(const uint8_t* at) {
    Word word;
    std::memcpy(&word, at, sizeof word);
    return word;
  }

  static Ends of(const uint8_t* data, size_t size) {
    if (size >= 8) return {load<uint64_t>(data), load<uint64_t>(data + size - 8)};
    if (size >= 4) return {load<uint32_t>(data), load<uint32_t>(data + size - 4)};
    if (size == 0) return {};
    return {data[0] | uint64_t{data[size / 2]} << 8, data[size - 1]};
  }

  bool operator==(const Ends&) const = default;
};

inline bool is_ascii(const uint8_t* data, size_t size) {
  const Ends ends = Ends::of(data, size);
  uint64_t bits = ends.first | ends.last;
  for (size_t i = 8; i + 8 < size; i += 8) bits |= Ends::load<uint64_t>(data + i);
  return (bits & 0x8080808080808080) == 0;
}

// For two bytes or more. Most strings are short, and quicker to copy than to call memcpy for.
inline void copy_text(char* out, const uint8_t* data, size_t size) {
  const auto copy_ends = [=](size_t width) {
    std::memcpy(out, data, width);
    std::memcpy(out + size - width, data + size - width, width);
  };
  if (size > Ends::kCovered) {
    std::memcpy(out, data, size);
  } else if (size >= 8) {
    copy_ends(8);
  } else if (size >= 4) {
    copy_ends(4);
  } else {
    copy_ends(2);
  }
}

inline PyObject* new_string(const uint8_t* data, size_t size) {
  // Python shares the strings of one character.
  const auto length = static_cast<Py_ssize_t>(size);
  if (size < 2 || !is_ascii(data, size)) {
    return PyUnicode_DecodeUTF8(reinterpret_cast<const char*>(data), length, nullptr);
  }
  PyObject* const text = PyUnicode_New(length, 127);
  if (text != nullptr) copy_text(ascii_of(text), data, size);
  return text;
}

// Keys that were seen lately. One that comes again is neither made nor hashed again.
class KeyCache {
 public:
  PyObject* get(const uint8_t* data, size_t size) {
    if (size > kLongestKey) return new_string(data, size);
    const Ends ends = Ends::of(data, size);
    Slot& slot = slots_[((ends.first + size) * kMixer + ends.last) * kMixer >> (64 - kSlotBits)];
    if (slot.ends == ends && slot.size == size &&
        (size <= Ends::kCovered || std::memcmp(slot.utf8, data, size) == 0)) [[likely]] {
      return Py_NewRef(slot.key.get());
    }
    return replace(slot, data, size);
  }

 private:
  static constexpr size_t kLongestKey = 64;
  static constexpr int kSlotBits = 11;
  static constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;

  struct Slot {
    Ends ends;
    size_t size = kLongestKey + 1;
    const char* utf8 = nullptr;  // the key's own
    Ref key;
  };

  [[gnu::noinline]] static PyObject* replace(Slot& slot, const uint8_t* data, size_t size) {
    Ref key(new_string(data, size));
    const char* const utf8 = key ? PyUnicode_AsUTF8(key.get()) : nullptr;
    if (utf8 == nullptr) return nullptr;
    slot = {Ends::of(data, size), size, utf8, share(key.get())};
    return key.release();
  }

  std::array<Slot, size_t{1} << kSlotBits> slots_;
};

}  // namespace bxm_canon
