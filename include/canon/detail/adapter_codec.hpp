// Types with a canon::Adapter.
#pragma once

#include <canon/detail/codec_base.hpp>

namespace canon::inline CANON_ABI::detail {

template <class Outcome, class Parameter>
std::remove_cvref_t<Parameter> parameter_of(Outcome (*function)(Parameter));

template <class T>
struct AdapterCodec {
  template <std::size_t Levels>
  static consteval bool is_counted() {
    if constexpr (kHasTo) {
      return CodecWith<true, decltype(Adapter<T>::to(
                                 std::declval<const T&>()))>::template is_counted<Levels>();
    } else {
      return false;
    }
  }

  static void write(auto& writer, const T& value) {
    static_assert(kHasTo || kHasWrite,
                  "to be encoded, this type's canon::Adapter needs to() or write()");
    if constexpr (kHasTo) {
      writer.value(Adapter<T>::to(value));
    } else if constexpr (kHasWrite) {
      if (writer.status() != Status::ok) return;
      const OneValue checked(writer);
      Adapter<T>::write(writer, value);
      checked.require(OneValue::Null::allowed);
    }
  }

  template <class In>
  static std::optional<T> make(In& in) {
    static_assert(
        requires { &Adapter<T>::from; },
        "to be decoded, this type's canon::Adapter needs one from()");
    const Cursor::Place at = in.place();
    const bool is_outermost = !std::exchange(in.is_in_adapter, true);
    typename In::Lasting inner(in);
    auto stored = detail::make<decltype(detail::parameter_of(&Adapter<T>::from))>(inner);
    static_cast<Cursor&>(in) = inner;
    in.is_in_adapter = !is_outermost;
    if (!stored) return std::nullopt;

    Result<T> made = as_result(Adapter<T>::from(*std::move(stored)));
    Error error = made.error();
    if (made && !In::kIsLenient && is_outermost) error.status = compare(*made, {at, in.place()});
    if (made && error.status == Status::ok)
      return std::optional<T>(std::in_place, *std::move(made));
    // An error from a View of this value knows its place better.
    const bool is_inside =
        error.offset > in.offset_of(at) && error.offset < in.offset_of(in.place());
    in.error = {error.status, is_inside ? error.offset : in.offset_of(at)};
    return std::nullopt;
  }

 private:
  static constexpr bool kHasTo = requires(const T& value) { Adapter<T>::to(value); };
  static constexpr bool kHasWrite =
      requires(Writer& writer, const T& value) { Adapter<T>::write(writer, value); };

  static Result<T> as_result(auto outcome) { return Result<T>(std::move(outcome)); }

  static Status compare(const T& value, Bytes original) {
    SpareWriter spare;
    const Lookup again = spare.writer.value(value).finish();
    if (!again) return again.error().status;
    return as_chars(again->bytes()) == as_chars(original) ? Status::ok : Status::out_of_range;
  }
};

}  // namespace canon::inline CANON_ABI::detail
