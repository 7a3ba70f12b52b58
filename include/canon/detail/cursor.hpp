// How the codecs read checked bytes: once, from front to back.
#pragma once

#include <canon/detail/put.hpp>
#include <canon/view.hpp>

namespace canon::inline CANON_ABI::detail {

// A call that gives false has recorded why.
class Cursor {
 public:
  explicit Cursor(View value) noexcept : whole_(value), p_(value.bytes().data()) {}

  using Place = const std::uint8_t*;
  [[nodiscard]] Place place() const noexcept { return p_; }
  void go_to(Place place) noexcept { p_ = place; }

  [[nodiscard]] CANON_INLINE Kind kind() const noexcept { return kGrammar[*p_].kind; }

  // Steps over a scalar, or into a container. `number` is a bool's truth, an int's or a float's
  // bits, or a count.
  template <Kind Of>
  CANON_INLINE bool take(std::uint64_t& number) noexcept {
    const std::uint8_t tag = *p_;
    if (tag != kTag<Of> && (Of != Kind::boolean || tag != tag_of(true))) [[unlikely]]
      return refuse(p_, Status::wrong_type);
    ++p_;
    if constexpr (Of <= Kind::boolean) {
      number = tag == tag_of(true) ? 1 : 0;
    } else if constexpr (Of == Kind::floating) {
      number = load_big(std::exchange(p_, p_ + kFloatSize));
    } else {
      number = take_varint();
      if constexpr (Of == Kind::integer) number = static_cast<std::uint64_t>(unzigzag(number));
    }
    return true;
  }
  template <Kind Of>
  CANON_INLINE bool take(Bytes& content) noexcept {
    if (*p_ != kTag<Of>) [[unlikely]]
      return refuse(p_, Status::wrong_type);
    ++p_;
    content = take_sized();
    return true;
  }
  CANON_INLINE std::string_view take_key() noexcept { return as_chars(take_sized()); }

  // Steps over a null, and stays before anything else.
  bool skip_null() noexcept {
    if (*p_ != kTag<Kind::null>) return false;
    ++p_;
    return true;
  }
  // Steps into an array that must have `size` items.
  bool enter_array_of(std::size_t size) noexcept {
    const Place at = p_;
    std::uint64_t count = 0;
    return take<Kind::array>(count) && (count == size || refuse(at, Status::out_of_range));
  }
  CANON_API View take_whole() noexcept;

  [[nodiscard]] std::size_t offset_of(Place at) const noexcept {
    return whole_.offset() + between(whole_.bytes().data(), at);
  }
  bool refuse(Place at, Status status) noexcept {
    error = {status, offset_of(at)};
    return false;
  }
  bool refuse_missing(Place map, std::string_view key) noexcept {
    missing_key = key;
    return refuse(map, Status::not_found);
  }

  Error error;
  std::optional<std::string_view> missing_key;
  bool is_in_adapter = false;  // which checks for all those inside it that the bytes come back

 private:
  CANON_INLINE std::uint64_t take_varint() noexcept {
    const Varint varint = read_checked_varint(p_);
    p_ = varint.next;
    return varint.value;
  }
  CANON_INLINE Bytes take_sized() noexcept {
    const auto size = static_cast<std::size_t>(take_varint());
    return {std::exchange(p_, p_ + size), size};
  }

  View whole_;
  Place p_;
};

enum class Rules : std::uint8_t { strict, lenient };
enum class Lifetime : std::uint8_t { lasting, temporary };  // of the input

template <Rules Given, Lifetime Input>
struct Reader : Cursor {
  explicit Reader(const Cursor& cursor) noexcept : Cursor(cursor) {}

  static constexpr bool kIsLenient = Given == Rules::lenient;
  using Lasting = Reader<Given, Lifetime::lasting>;

  // Called by what keeps a pointer into the input.
  static void borrow() {
    static_assert(Input == Lifetime::lasting,
                  "this would point into a temporary: keep the bytes in a variable, or read a "
                  "std::string, Buffer or Value");
  }
};

}  // namespace canon::inline CANON_ABI::detail
