#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

Bytes PendingOutput::put_together(ByteScratch& spare) {
  // Often one piece is nearly all of the document, such as the items of a long array.
  const std::size_t size = bytes().size() + order_.rearrangements.growth();
  Bytes bulk;
  std::size_t before = 0;
  if (order_.rearrangements.are_few()) {
    read([&](Bytes piece) {
      if (piece.size() > size / 2) bulk = piece;
      if (bulk.empty()) before += piece.size();
    });
  }
  const bool fits = !bulk.empty() && before <= between(buffer_->begin(), bulk.data()) &&
                    size - before <= between(bulk.data(), buffer_->end());
  if (!fits) bulk = {};

  std::uint8_t* const others = spare.reserve(size - bulk.size());
  std::uint8_t* out = others;
  read([&](Bytes piece) {
    if (piece.data() != bulk.data()) out = put_raw(out, piece);
  });
  if (bulk.empty()) return {others, out};

  begin = buffer_->begin() + between(buffer_->begin(), bulk.data()) - before;
  end_ = put_raw(put_raw(begin, {others, before}) + bulk.size(), {others + before, out});
  order_.rearrangements.clear();
  return bytes();
}

std::uint8_t* PendingOutput::grow(std::uint8_t* out, std::size_t room, Frame* top,
                                  Member* members_end) {
  // The old bytes stay until every pointer into them has been moved over.
  ByteScratch larger;
  const Bytes written(buffer_->begin(), out);
  std::uint8_t* const start = larger.reserve(written.size() + std::max(written.size(), room));
  const auto move_over = [&](std::uint8_t*& p) { p = start + between(written.data(), p); };
  move_over(begin);
  for (Frame* frame = &frames[1]; frame <= top; ++frame) move_over(frame->count_place);
  for (Member* member = members_.begin(); member != members_end; ++member) move_over(member->at);
  out = put_raw(start, written);
  *buffer_ = std::move(larger);
  return out;
}

Member* PendingOutput::add_members(Member* members_end) {
  members_end = members_.grow(members_end, 1);
  last_member = members_.end() - 1;
  return members_end;
}

std::uint8_t* PendingOutput::put_large_count(std::uint8_t* place, std::size_t count,
                                             std::uint8_t* out) {
  if (between(place + 1, out) <= kLargestMove) return widen_varint(place, count, out);
  order_.rearrangements.widen(between(begin, place), count);
  return out;
}

void Emitter::remove_member(std::size_t index) {
  assert(inside() == Kind::map && index < count_);
  Member* member = members_end_ - count_ + index;
  std::uint8_t* const start = member->at;
  const std::uint8_t* const end = member + 1 == members_end_ ? out : member[1].at;
  const std::size_t size = between(start, end);
  std::memmove(start, end, between(end, out));
  pending().order_.rearrangements.remove(between(pending().begin, start), size);
  out -= size;
  --count_;
  for (--members_end_; member != members_end_; ++member)
    *member = {member[1].head, member[1].at - size};
}

const Member* Emitter::repeat_among(std::span<const Member> members) const {
  if (members.size() < 2) return nullptr;
  return CANON_DISPATCH(sort_keys)(members, pending().order_.sorting).repeat;
}

const Member* Emitter::first_repeat(Emitter emitter) {
  // The keys of an outer map all come before those of the maps open inside it.
  const Member* repeat = nullptr;
  emitter.for_each_open([&](const Open& open) {
    if (repeat == nullptr) repeat = emitter.repeat_among(open.members);
  });
  return repeat;
}

}  // namespace canon::inline CANON_ABI::detail
