// Numbers, enums, strings and the library's own types.
#pragma once

#include <canon/detail/codec_base.hpp>
#include <canon/fields.hpp>
#include <canon/value.hpp>
#include <limits>

namespace canon::inline CANON_ABI::detail {

template <class T>
  requires std::is_null_pointer_v<T>
struct Codec<T> : ScalarCodec {
  static void write(auto& writer, T /*value*/) { writer.null(); }
  static bool read(Cursor& in, T& /*out*/) {
    return in.skip_null() || in.refuse(in.place(), Status::wrong_type);
  }
};

template <>
struct Codec<bool> : ScalarCodec {
  CANON_INLINE static void write(auto& writer, bool value) { writer.boolean(value); }
  static bool read(Cursor& in, bool& out) {
    std::uint64_t truth = 0;
    if (!in.take<Kind::boolean>(truth)) return false;
    out = truth != 0;
    return true;
  }
};

template <Integer T>
struct Codec<T> : ScalarCodec {
  CANON_INLINE static void write(auto& writer, T value) { writer.integer(value); }
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    std::uint64_t bits = 0;
    if (!in.take<Kind::integer>(bits)) return false;
    const auto number = static_cast<std::int64_t>(bits);
    out = static_cast<T>(number);
    return std::in_range<T>(number) || in.refuse(at, Status::out_of_range);
  }
};

// Whether `wide` is what the shortest decimal spelling of `narrow` reads as, as 0.1 is for 0.1f.
CANON_API bool is_spelling_of(double wide, float narrow) noexcept;

template <class T>
  requires std::same_as<T, double> || std::same_as<T, float>
struct Codec<T> : ScalarCodec {
  CANON_INLINE static void write(auto& writer, T value) { writer.floating(widen(value)); }

  template <class In>
  static bool read(In& in, T& out) {
    const Cursor::Place at = in.place();
    std::uint64_t bits = 0;
    if (In::kIsLenient && in.kind() == Kind::integer) {
      in.template take<Kind::integer>(bits);
      const auto whole = static_cast<std::int64_t>(bits);
      out = static_cast<T>(whole);
      return (widen(out) < 0x1p63 && static_cast<std::int64_t>(out) == whole) ||
             in.refuse(at, Status::out_of_range);
    }
    if (!in.template take<Kind::floating>(bits)) return false;
    const auto number = std::bit_cast<double>(bits);
    if constexpr (std::same_as<T, double>) {
      out = number;
      return true;
    } else {
      constexpr auto kMost = static_cast<double>(std::numeric_limits<T>::max());
      out = static_cast<T>(std::clamp(number, -kMost, kMost));
      // By bits: in a program linked with -ffast-math, every subnormal equals zero.
      return std::bit_cast<std::uint64_t>(widen(out)) == bits ||
             (In::kIsLenient && is_spelling_of(number, out)) || in.refuse(at, Status::out_of_range);
    }
  }
};

void canon_names() = delete;

// Where an enum's names come from. <canon/reflect.hpp> adds a second source.
template <class T>
struct NameSource;
template <class T>
concept ListedNames = requires(const T* value) { canon_names(value); };
template <ListedNames T>
struct NameSource<T> {
  static constexpr auto kNames = canon_names(static_cast<const T*>(nullptr));
};

template <class T>
concept NamedEnum = std::is_enum_v<T> && requires { sizeof(NameSource<T>); };

template <NamedEnum T>
struct Codec<T> : ScalarCodec {
  static void write(auto& writer, T value) {
    const auto found = std::ranges::find(names(), value, &Name<T>::value);
    found != names().end() ? writer.string(found->text) : writer.fail(Status::unknown_name);
  }
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    Bytes text;
    if (!in.take<Kind::string>(text)) return false;
    const auto found = std::ranges::find(names(), as_chars(text), &Name<T>::text);
    if (found == names().end()) return in.refuse(at, Status::unknown_name);
    out = found->value;
    return true;
  }

 private:
  static consteval bool all_differ(auto Name<T>::* part) {
    auto sorted = NameSource<T>::kNames;
    std::ranges::sort(sorted, {}, part);
    return std::ranges::adjacent_find(sorted, {}, part) == sorted.end();
  }
  static std::span<const Name<T>> names() {
    static_assert(all_differ(&Name<T>::text) && all_differ(&Name<T>::value),
                  "an enum's names and values must pair off: list each of them once");
    return NameSource<T>::kNames;
  }
};

template <class T>
  requires std::is_enum_v<T> && (!NamedEnum<T>)
struct Codec<T> : ScalarCodec {
  using Base = std::underlying_type_t<T>;
  // A character counts as unsigned, whatever its sign on this platform.
  using Number = std::conditional_t<Integer<Base> || std::same_as<Base, bool>,
                                    std::type_identity<Base>, std::make_unsigned<Base>>::type;

  static void write(auto& writer, T value) { writer.value(static_cast<Number>(value)); }
  static bool read(auto& in, T& out) {
    static_assert(
        requires(Base n) { T{n}; }, "to be decoded, an enum needs CANON_ENUM or a fixed type");
    Number number{};
    if (!detail::read_into(in, number)) return false;
    out = static_cast<T>(number);
    return true;
  }
};

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> &&
               (std::is_pointer_v<T> || std::is_array_v<T> || Standard<T> ||
                std::derived_from<Adapter<T>, AsString>);

template <Text T>
struct Codec<T> : ScalarCodec {
  CANON_INLINE static void write(auto& writer, const T& text) {
    if constexpr (std::is_array_v<T>) {
      // One that is full has no NUL to stop at, and one with more after its NUL is no C string.
      const std::string_view all(text, std::size(text));
      const std::string_view content = all.substr(0, all.find('\0'));
      const bool has_more = all.find_first_not_of('\0', content.size()) != all.npos;
      has_more ? writer.fail(Status::ambiguous) : writer.string(content);
    } else if constexpr (std::is_pointer_v<T>) {
      text == nullptr ? writer.fail(Status::bad_argument) : writer.string(text);
    } else {
      writer.string(text);
    }
  }

  template <class In>
    requires(!std::is_pointer_v<T>)
  static bool read(In& in, T& out) {
    const Cursor::Place at = in.place();
    Bytes content;
    if (!in.template take<Kind::string>(content)) return false;
    const std::string_view text = as_chars(content);
    if constexpr (std::is_array_v<T>) {
      if (text.size() > std::size(out) || text.contains('\0'))
        return in.refuse(at, Status::out_of_range);
      std::fill(std::ranges::copy(text, out).out, std::end(out), '\0');
    } else {
      if constexpr (std::derived_from<T, std::string_view>) In::borrow();
      if constexpr (requires { out = text; }) {
        out = text;
      } else {
        out = T(text);
      }
      // A string of fixed capacity may have cut it short.
      if (!Standard<T> && std::string_view(out) != text) return in.refuse(at, Status::out_of_range);
    }
    return true;
  }
};

// A std::filesystem::path. A file's name need not be UTF-8, and is then stored as bytes.
template <class T>
concept FilePath = Standard<T> && requires { T::preferred_separator; };

CANON_API bool is_valid_utf8(Bytes text) noexcept;

template <FilePath T>
struct Codec<T> : ScalarCodec {
  static void write(auto& writer, const T& path) {
    const Bytes name = as_bytes(path.native());
    is_valid_utf8(name) ? writer.string(as_chars(name)) : writer.bytes(name);
  }
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    const bool is_bytes = in.kind() == Kind::bytes;
    Bytes name;
    if (!(is_bytes ? in.take<Kind::bytes>(name) : in.take<Kind::string>(name))) return false;
    if (is_bytes && is_valid_utf8(name)) return in.refuse(at, Status::wrong_type);
    out = as_chars(name);
    return true;
  }
};

template <std::size_t Size>
struct Codec<Checksum<Size>> : ScalarCodec {
  static void write(auto& writer, const Checksum<Size>& sum) { writer.bytes(sum.bytes); }

  template <class In>
  static bool read(In& in, Checksum<Size>& out) {
    if (!In::kIsLenient || in.kind() != Kind::string) return detail::read_into(in, out.bytes);
    const Cursor::Place at = in.place();
    Bytes digits;
    in.template take<Kind::string>(digits);
    return read_hex(as_chars(digits), out.bytes) || in.refuse(at, Status::out_of_range);
  }
};

// A Writer has calls of its own for these two.
template <>
struct Codec<View> : CodecWith<false> {
  template <class In>
  static std::optional<View> make(In& in) {
    In::borrow();
    return in.take_whole();
  }
};

template <>
struct Codec<Value> : CodecWith<false> {
  static bool read(Cursor& in, Value& out) {
    const Cursor::Place at = in.place();
    Result<Value> tree = decode(in.take_whole().bytes());
    if (!tree) return in.refuse(at, tree.error().status);
    out = *std::move(tree);
    return true;
  }
};

}  // namespace canon::inline CANON_ABI::detail
