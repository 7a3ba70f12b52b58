#include "value/without.hpp"

#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// Calls `keep(bytes)` and `recount(count)` for the pieces of the result, in order.
template <class Keep, class Recount>
void each_piece(Bytes bytes, const PathFollower& found, Keep keep, Recount recount) {
  const std::uint8_t* kept = bytes.data();
  auto holder = found.holders().begin();
  for (const PathFollower::Hit& hit : found.hits()) {
    for (; holder != found.holders().end() && holder->at < hit.entry; ++holder) {
      const Item header = read_item(holder->at);
      keep(Bytes(kept, holder->at + 1));
      recount(header.size() - holder->hits);
      kept = header.next;
    }
    keep(Bytes(kept, hit.entry));
    kept = hit.end;
  }
  keep(Bytes(kept, bytes.data() + bytes.size()));
}

}  // namespace

Bytes cut_hits(Bytes bytes, const PathFollower& found, ByteScratch& buffer) {
  std::uint8_t* out = buffer.reserve(bytes.size() + kSlack);
  each_piece(
      bytes, found, [&](Bytes piece) { out = put_raw(out, piece); },
      [&](std::size_t count) { out = put_varint(out, count); });
  return {buffer.begin(), out};
}

std::size_t offset_before_cuts(Bytes bytes, const PathFollower& found, std::size_t offset) {
  std::size_t written = 0;
  std::size_t before = 0;
  const auto keep = [&](Bytes piece) {
    if (offset >= written) before = between(bytes.data(), piece.data()) + (offset - written);
    written += piece.size();
  };
  each_piece(bytes, found, keep, [&](std::size_t count) { written += varint_size(count); });
  return before;
}

}  // namespace canon::inline CANON_ABI::detail
