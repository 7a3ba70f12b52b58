// std::format and std::print for the library's types. Each takes a string's fill, width and
// precision, so "{:.8}" shortens a digest.
//
//   Digest, Fingerprint    hex digits
//   View, Value            canonical text; "{:#}" lays it out on several lines
//   Status                 its name
//   Error, Explanation     the message
//
// A Value that cannot be encoded throws Exception.
#pragma once

#include <canon/codec.hpp>
#include <canon/convert.hpp>
#include <format>

namespace canon::inline CANON_ABI::detail {

struct StringFormatter : std::formatter<std::string_view> {
  void set_debug_format() = delete;  // or the items of a range would be quoted

  auto put(std::string_view text, auto& context) const {
    return std::formatter<std::string_view>::format(text, context);
  }
};

class TextFormatter : public StringFormatter {
 public:
  constexpr auto parse(std::format_parse_context& context) {
    if (context.begin() != context.end() && *context.begin() == '#') {
      layout_ = Layout::pretty;
      context.advance_to(context.begin() + 1);
    }
    return StringFormatter::parse(context);
  }

 protected:
  auto put_value(Bytes bytes, auto& context) const {
    return put(*to_text(bytes, layout_), context);
  }

 private:
  Layout layout_ = Layout::normal;
};

}  // namespace canon::inline CANON_ABI::detail

template <std::size_t Size>
struct std::formatter<canon::Checksum<Size>> : canon::detail::StringFormatter {
  auto format(const canon::Checksum<Size>& sum, auto& context) const {
    return put(sum.hex(), context);
  }
};

template <>
struct std::formatter<canon::View> : canon::detail::TextFormatter {
  auto format(canon::View value, auto& context) const { return put_value(value.bytes(), context); }
};

template <>
struct std::formatter<canon::Value> : canon::detail::TextFormatter {
  auto format(const canon::Value& value, auto& context) const {
    return put_value(*canon::encode(value), context);
  }
};

template <>
struct std::formatter<canon::Status> : canon::detail::StringFormatter {
  auto format(canon::Status status, auto& context) const {
    return put(canon::name(status), context);
  }
};

template <>
struct std::formatter<canon::Error> : canon::detail::StringFormatter {
  auto format(canon::Error error, auto& context) const {
    return put(canon::Exception(error).what(), context);
  }
};

template <>
struct std::formatter<canon::Explanation> : canon::detail::StringFormatter {
  auto format(const canon::Explanation& why, auto& context) const {
    return put(why.message(), context);
  }
};
