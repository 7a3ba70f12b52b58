#include "value/visit.hpp"
#include "wire/walk.hpp"

CANON_KERNEL_BEGIN
namespace {

struct Tokenizer {
  using At = Visitor::At;

  At start;
  TokenCall call;
  void* target;

  // `token` has the content, if any.
  [[nodiscard]] bool tell(At at, Kind kind, canon_token token = {}) const {
    token.kind = static_cast<canon_kind>(kind);
    token.offset = between(start, at);
    return call(target, &token) == 0;
  }
  static canon_token sized(std::size_t size, At data = nullptr, int role = CANON_TOKEN_VALUE) {
    return {role, {}, 0, size, data, 0, 0};
  }
  static canon_token number(std::int64_t whole, double real = 0) {
    return {CANON_TOKEN_VALUE, {}, 0, 0, nullptr, whole, real};
  }

  [[nodiscard]] bool null(At at) const { return tell(at, Kind::null); }
  [[nodiscard]] bool boolean(At at, bool value) const {
    return tell(at, Kind::boolean, number(value ? 1 : 0));
  }
  [[nodiscard]] bool integer(At at, std::int64_t value) const {
    return tell(at, Kind::integer, number(value));
  }
  [[nodiscard]] bool floating(At at, std::uint64_t bits) const {
    return tell(at, Kind::floating, number(0, std::bit_cast<double>(bits)));
  }
  [[nodiscard]] bool bytes(At at, Bytes content) const {
    return tell(at, Kind::bytes, sized(content.size(), content.data()));
  }
  [[nodiscard]] bool string(At at, Bytes content) const {
    return tell(at, Kind::string, sized(content.size(), content.data()));
  }
  [[nodiscard]] bool key(At at, Bytes content) const {
    return tell(at, Kind::string, sized(content.size(), content.data(), CANON_TOKEN_KEY));
  }
  [[nodiscard]] bool open(At at, Kind kind, std::size_t count) const {
    return tell(at, kind, sized(count));
  }
  [[nodiscard]] bool close(At after, Kind kind) const {
    return tell(after, kind, sized(0, nullptr, CANON_TOKEN_END));
  }
};

}  // namespace

Result<void> visit(Bytes bytes, TokenCall call, void* visitor) {
  Tokenizer tokenizer{bytes.data(), call, visitor};
  const Stop stop = walk<Input::unchecked>(bytes, tokenizer);
  return stop.failed() ? stop.error(bytes) : Error{};
}

CANON_KERNEL_END
