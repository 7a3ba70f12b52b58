// How <canon/codec.hpp> reads checked bytes: once, from front to back. Nothing here is for callers.
#pragma once

#include <canon/view.hpp>

namespace canon::inline CANON_ABI::detail {

// Programs are compiled against this layout.
struct Piece {
  std::uint64_t number;      // a bool's truth, an int, a float's bits, a length or a count
  const std::uint8_t* next;  // after a scalar or a key; at the first child of a container
};

// `next` is null if the value at `p` is of another kind.
CANON_API Piece read_value_piece(const std::uint8_t* p, Kind kind) noexcept;
CANON_API Piece read_key_piece(const std::uint8_t* p) noexcept;

// A take() that fails has recorded why.
class Cursor {
 public:
  explicit Cursor(View value) noexcept : value_(value), p_(value.bytes().data()) {}

  using Place = const std::uint8_t*;
  [[nodiscard]] Place place() const noexcept { return p_; }

  // Steps over a scalar, or into a container.
  bool take(Kind kind, std::uint64_t& number) noexcept {
    const Piece piece = read_value_piece(p_, kind);
    if (piece.next == nullptr) return refuse(p_, Status::wrong_type);
    number = piece.number;
    p_ = piece.next;
    return true;
  }
  bool take(Kind kind, Bytes& content) noexcept {
    std::uint64_t size = 0;
    if (!take(kind, size)) return false;
    content = {p_ - size, p_};
    return true;
  }
  std::string_view take_key() noexcept {
    const Piece piece = read_key_piece(p_);
    p_ = piece.next;
    return as_chars({p_ - piece.number, p_});
  }
  // Steps over a null, and stays before anything else.
  bool skip_null() noexcept {
    const Piece piece = read_value_piece(p_, Kind::null);
    if (piece.next != nullptr) p_ = piece.next;
    return piece.next != nullptr;
  }
  Bytes take_whole() noexcept {
    const Bytes whole = view_front(Bytes(p_, std::to_address(value_.bytes().end())))->bytes();
    p_ += whole.size();
    return whole;
  }

  bool refuse(Place at, Status status) noexcept {
    error = {status, value_.offset() + static_cast<std::size_t>(at - value_.bytes().data())};
    return false;
  }

  Error error;
  std::string_view missing_key;  // for Status::not_found

 private:
  View value_;
  Place p_;
};

}  // namespace canon::inline CANON_ABI::detail
