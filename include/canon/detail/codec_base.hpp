// What all codecs share. A Codec<T> has:
//
//   write(writer, value)   for a Writer and, if it is counted, for a CountedWriter
//   read(reader, out)      or, where no T can be had to read into, make(reader), which gives one
//   is_counted<Levels>()   whether a CountedWriter can write every T, in so many levels
#pragma once

#include <canon/adapter.hpp>
#include <canon/detail/counted_writer.hpp>
#include <canon/detail/cursor.hpp>
#include <canon/detail/writer_tools.hpp>
#include <optional>

namespace canon::inline CANON_ABI::detail {

// Only the standard library's classes are known to hold no more than their interface shows. Telling
// them by name needs none of their headers.
template <class T>
consteval bool is_named_std() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  return signature.substr(signature.find("T = ") + 4).starts_with("std::");
}
template <class T>
concept Standard = std::is_class_v<T> && is_named_std<T>();

template <class T>
concept Adapted = requires(const T& value) { Adapter<T>::to(value); } ||
                  requires(Writer& writer, const T& value) { Adapter<T>::write(writer, value); } ||
                  requires { &Adapter<T>::from; };

// Clang's trait stays false for a nested struct if it was first asked inside the outer one.
template <class T>
concept DefaultConstructible = std::is_array_v<T> || requires { T(); };

// What no specialization takes does not compile, with one message that says what to write.
template <class T>
struct Codec {
  template <std::size_t>
  static consteval bool is_counted() {
    return false;
  }
  static void write(auto& /*writer*/, const T& /*value*/) { refuse(); }
  static bool read(auto& /*in*/, T& /*out*/) { return refuse(); }

 private:
  static bool refuse() {
    if constexpr (Standard<T> && requires { typename T::hasher; }) {
      static_assert(false,
                    "a hashed container has no one order: copy it into a std::set or std::map");
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      static_assert(false,
                    "this class may hold more than its text: give it a canon::Adapter "
                    "(canon::AsString, if it does not)");
    } else if constexpr (std::ranges::range<T>) {
      static_assert(false,
                    "this class may hold more than its items: give it a canon::Adapter "
                    "(canon::AsContainer, if it does not)");
    } else {
      static_assert(false, "this type has no Canon form: give it CANON_FIELDS or a canon::Adapter");
    }
    return false;
  }
};
template <class T>
struct AdapterCodec;

template <class T>
using CodecOf = std::conditional_t<Adapted<std::remove_cv_t<T>>, AdapterCodec<std::remove_cv_t<T>>,
                                   Codec<std::remove_cv_t<T>>>;

// The base of a codec that is counted if `Counted` is true and its parts are.
template <bool Counted, class... Part>
struct CodecWith {
  template <std::size_t Levels>
  static consteval bool is_counted() {
    if constexpr (!Counted || Levels == 0) {
      return false;
    } else {
      return (CodecOf<std::remove_reference_t<Part>>::template is_counted<Levels - 1>() && ...);
    }
  }
};
struct ScalarCodec : CodecWith<true> {};

template <class T>
struct Encoding {
  CANON_INLINE static void write(CountedWriter& writer, const T& content) {
    CodecOf<T>::write(writer, content);
  }
  static void write(Writer& writer, const T& content) {
    if constexpr (!std::derived_from<CodecOf<T>, ScalarCodec> &&
                  CodecOf<T>::template is_counted<kMostCountedLevels>()) {
      if (CountedWriter::write(writer, content)) return;
    }
    CodecOf<T>::write(writer, content);
  }
};

// The calls in which the two writers differ. After a failure begin_container() gives false, which
// bounds the recursion of a type that holds itself.
template <Kind Of>
CANON_INLINE bool begin_container(CountedWriter& writer, auto count) {
  writer.begin<Of>(static_cast<std::size_t>(count()));
  return true;
}
template <Kind Of>
bool begin_container(Writer& writer, auto /*count*/) {
  return (Of == Kind::map ? writer.begin_map() : writer.begin_array()).status() == Status::ok;
}

CANON_INLINE void write_key(CountedWriter& writer, const FieldKey& key) { writer.key(key); }
inline void write_key(Writer& writer, const FieldKey& key) { writer.key(key.text); }

// For the content of an optional, whose null is taken.
CANON_INLINE void write_not_null(CountedWriter& writer, const auto& content) {
  writer.value_not_null(content);
}
void write_not_null(Writer& writer, const auto& content) {
  const OneValue checked(writer);
  writer.value(content);
  checked.require(OneValue::Null::ambiguous);
}

template <class T, class In>
concept Made = requires(In& in) { CodecOf<T>::make(in); };

template <class In, class T>
bool read_into(In& in, T& out) {
  if constexpr (requires { CodecOf<T>::read(in, out); }) {
    return CodecOf<T>::read(in, out);
  } else {
    static_assert(Made<T, In>, "this type can only be encoded: decode one that owns its content");
    std::optional<T> made = CodecOf<T>::make(in);
    if (made) out = *std::move(made);
    return made.has_value();
  }
}

template <class T, class In>
std::optional<T> make(In& in) {
  if constexpr (Made<T, In>) {
    return CodecOf<T>::make(in);
  } else {
    static_assert(DefaultConstructible<T>,
                  "to be decoded, this type needs a default constructor or a canon::Adapter");
    std::optional<T> made(std::in_place, T());
    if (!detail::read_into(in, *made)) made.reset();
    return made;
  }
}

}  // namespace canon::inline CANON_ABI::detail
