// UTF-8 from a str that is not ASCII. PyUnicode_AsUTF8 would leave its result attached to the
// caller's str for good, and making a bytes object costs more than a short text does.
#pragma once

#include <algorithm>

#include "python.hpp"

namespace bxm_canon {

class Utf8Buffer {
 public:
  // Valid until the next call. A lone surrogate is passed on, for the library to refuse.
  std::string_view convert(PyObject* text) {
    const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(text));
    switch (PyUnicode_KIND(text)) {
      case PyUnicode_1BYTE_KIND: return convert<Py_UCS1>({PyUnicode_1BYTE_DATA(text), length});
      case PyUnicode_2BYTE_KIND: return convert<Py_UCS2>({PyUnicode_2BYTE_DATA(text), length});
      default: return convert<Py_UCS4>({PyUnicode_4BYTE_DATA(text), length});
    }
  }

 private:
  template <class Char>
  std::string_view convert(std::span<const Char> text) {
    constexpr size_t kBlock = 16;
    char* const start = reserve(text.size() * std::min<size_t>(sizeof(Char) + 1, 4));
    char* out = start;
    for (; text.size() >= kBlock; text = text.subspan(kBlock)) {
      std::array<Char, kBlock> block;
      std::ranges::copy(text.first(kBlock), block.begin());
      Char bits = 0;
      for (const Char each : block) bits |= each;
      if (bits < 0x80) {
        for (const Char each : block) *out++ = static_cast<char>(each);
      } else {
        for (const Char each : block) out = put(out, each);
      }
    }
    for (const Char each : text) out = put(out, each);
    return {start, out};
  }

  [[gnu::always_inline]] static char* put(char* out, Py_UCS4 code) {
    const auto bytes = [&](auto... each) { return ((*out++ = static_cast<char>(each)), ..., out); };
    const auto tail = [code](int shift) { return 0x80 | (code >> shift & 0x3f); };
    if (code < 0x80) return bytes(code);
    if (code < 0x800) return bytes(0xc0 | code >> 6, tail(0));
    if (code < 0x10000) return bytes(0xe0 | code >> 12, tail(6), tail(0));
    return bytes(0xf0 | code >> 18, tail(12), tail(6), tail(0));
  }

  char* reserve(size_t size) {
    if (size > capacity_) {
      bytes_ = std::make_unique_for_overwrite<char[]>(size);
      capacity_ = size;
    }
    return bytes_.get();
  }

  std::unique_ptr<char[]> bytes_;
  size_t capacity_ = 0;
};

}  // namespace bxm_canon
