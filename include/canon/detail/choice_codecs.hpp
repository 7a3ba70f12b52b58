// Types that hold one thing or another: optionals, owning pointers and variants.
#pragma once

#include <canon/detail/codec_base.hpp>
#include <memory>
#include <variant>

namespace canon::inline CANON_ABI::detail {

// Null when it is empty, or absent if it is a field. `Content` is what it may hold.
template <class T, class Held>
struct NullableCodec : CodecWith<true, Held> {
  using Content = std::remove_cv_t<Held>;

  CANON_INLINE static void write(auto& writer, const T& holder) {
    if (holder) {
      detail::write_not_null(writer, *holder);
    } else {
      writer.null();
    }
  }

  static bool read(auto& in, T& out) {
    if (!in.skip_null()) return read_content(in, out);
    out.reset();
    return true;
  }

  static bool read_content(auto& in, T& out) {
    std::optional<Content> content = detail::make<Content>(in);
    if (!content) return false;
    if constexpr (std::same_as<T, std::shared_ptr<Held>>) {
      out = std::make_shared<Content>(*std::move(content));
    } else if constexpr (std::same_as<T, std::unique_ptr<Held>>) {
      out = std::make_unique<Content>(*std::move(content));
    } else {
      out.emplace(*std::move(content));
    }
    return true;
  }
};

template <class T>
concept Nullable = requires { typename CodecOf<T>::Content; };

template <class T>
struct Codec<std::optional<T>> : NullableCodec<std::optional<T>, T> {};

// A pointer to an array does not know how long that is.
template <class T>
  requires(!std::is_array_v<T>)
struct Codec<std::unique_ptr<T>> : NullableCodec<std::unique_ptr<T>, T> {};
template <class T>
  requires(!std::is_array_v<T>)
struct Codec<std::shared_ptr<T>> : NullableCodec<std::shared_ptr<T>, T> {};

template <>
struct Codec<std::monostate> : ScalarCodec {
  static void write(auto& writer, std::monostate /*value*/) { writer.null(); }
  static bool read(auto& in, std::monostate& /*out*/) {
    return in.skip_null() || in.refuse(in.place(), Status::wrong_type);
  }
};

// [index, content]
template <class... Alternative>
struct Codec<std::variant<Alternative...>> : CodecWith<true, Alternative...> {
  using T = std::variant<Alternative...>;

  static void write(auto& writer, const T& variant) {
    if (variant.valueless_by_exception())
      return static_cast<void>(writer.fail(Status::unknown_name));
    if (!detail::begin_container<Kind::array>(writer, [] { return 2; })) return;
    writer.integer(variant.index());
    std::visit([&](const auto& content) { writer.value(content); }, variant);
    writer.end_array();
  }

  static std::optional<T> make(auto& in) {
    std::optional<T> made;
    if (!in.enter_array_of(2)) return made;
    const Cursor::Place at = in.place();
    std::uint64_t index = 0;
    if (!in.template take<Kind::integer>(index)) return made;
    if (index >= sizeof...(Alternative)) in.refuse(at, Status::unknown_name);
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((index == I ? make_alternative<I>(in, made) : void()), ...);
    }(std::index_sequence_for<Alternative...>());
    return made;
  }

 private:
  template <std::size_t Index>
  static void make_alternative(auto& in, std::optional<T>& out) {
    auto content = detail::make<std::remove_cv_t<std::variant_alternative_t<Index, T>>>(in);
    if (content) out.emplace(std::in_place_index<Index>, *std::move(content));
  }
};

}  // namespace canon::inline CANON_ABI::detail
