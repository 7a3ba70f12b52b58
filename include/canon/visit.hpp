// Reading a whole document as a series of tokens, in the pass that checks it.
#pragma once

#include <canon/canon.h>

#include <canon/result.hpp>
#include <canon/types.hpp>

namespace canon::inline CANON_ABI {

struct Token {
  // A value or the start of one, a map's key, or the end of an array or map.
  enum class Role : std::uint8_t { value, key, end };

  Role role = Role::value;
  Kind kind = Kind::null;    // Kind::string for a key; for an end, what it ends
  std::size_t offset = 0;    // of the token's first byte; an end has no bytes
  std::size_t count = 0;     // where an array or map starts
  Bytes content;             // of bytes, a string or a key
  std::int64_t integer = 0;  // an int; 0 or 1 for a bool
  double floating = 0;
};

namespace detail {

// The walk makes C's tokens. A template turns one into a Token for nothing, where the other way
// round would cost C a second call for each.
using TokenCall = int (*)(void* visitor, const canon_token* token);
CANON_API Result<void> visit(Bytes bytes, TokenCall call, void* visitor);

inline Token token_of(const canon_token& flat) noexcept {
  const bool is_container = flat.kind >= CANON_ARRAY;
  return {static_cast<Token::Role>(flat.role),
          static_cast<Kind>(flat.kind),
          flat.offset,
          is_container ? flat.size : 0,
          {flat.data, is_container ? 0 : flat.size},
          flat.integer,
          flat.floating};
}

}  // namespace detail

// Calls `visitor(token)` for each token, and stops with Status::stopped if that returns false.
// Tokens before a fault are seen before it is reported. Allocates nothing.
template <class Visitor>
Result<void> visit_tokens(Bytes bytes, Visitor visitor) {
  const auto call = [](void* target, const canon_token* flat) {
    const Token token = detail::token_of(*flat);
    return (*static_cast<Visitor*>(target))(token) ? 0 : 1;
  };
  return detail::visit(bytes, call, &visitor);
}

}  // namespace canon::inline CANON_ABI
