#include "wire/rearrangements.hpp"

#include <algorithm>
#include <array>

#include "wire/varint.hpp"

namespace canon::inline CANON_ABI::detail {

void Rearrangements::clear() {
  changes_.clear();
  ranges_.clear();
  growth_ = 0;
}

void Rearrangements::widen(std::size_t place, std::size_t count) {
  changes_.push_back({{place, place + 1}, {}, count});
  growth_ += varint_size(count) - 1;
}

void Rearrangements::reorder(std::size_t begin, std::size_t end) {
  changes_.push_back({{begin, end}, {ranges_.size(), ranges_.size()}, 0});
}

void Rearrangements::add_range(std::size_t begin, std::size_t end) {
  Range& ranges = changes_.back().ranges;
  if (ranges.end > ranges.begin && ranges_.back().end == begin) {
    ranges_.back().end = end;
  } else {
    ranges_.push_back({begin, end});
    ++ranges.end;
  }
}

void Rearrangements::remove(std::size_t begin, std::size_t size) {
  std::erase_if(changes_, [&](const Change& change) { return change.place.begin - begin < size; });
  const auto move_up = [&](Range& range) {
    if (range.begin >= begin + size) range = {range.begin - size, range.end - size};
  };
  for (Change& change : changes_) move_up(change.place);
  std::ranges::for_each(ranges_, move_up);
}

struct Rearrangements::Reader {
  const std::uint8_t* written;
  const Range* ranges;
  const Change* last;
  Sink sink;
  void* target;

  // Of the changes in order of place, those from `next` on may lie in the range. The recursion is
  // as deep as the maps are.
  void read(Range range, const Change* next) const {
    const bool may_hold_change = range.end - range.begin > kLargestMove;
    while (may_hold_change) {
      next = std::partition_point(
          next, last, [&](const Change& change) { return change.place.begin < range.begin; });
      if (next == last || next->place.begin >= range.end) break;
      sink(target, {written + range.begin, written + next->place.begin});
      read(*next);
      range.begin = next->place.end;
    }
    sink(target, {written + range.begin, written + range.end});
  }

  void read(const Change& change) const {
    if (change.ranges.begin == change.ranges.end) {
      std::array<std::uint8_t, kMaxVarintSize> varint{};
      sink(target, {varint.data(), put_varint(varint.data(), change.count)});
    }
    for (std::size_t i = change.ranges.begin; i < change.ranges.end; ++i)
      read(ranges[i], &change + 1);
  }
};

void Rearrangements::apply(Bytes written, Sink sink, void* target) {
  std::sort(changes_.begin(), changes_.end(),
            [](const Change& a, const Change& b) { return a.place.begin < b.place.begin; });
  const Change* first = changes_.data();
  Reader{written.data(), ranges_.data(), first + changes_.size(), sink, target}.read(
      {0, written.size()}, first);
}

}  // namespace canon::inline CANON_ABI::detail
