#include "value/without.hpp"

#include <algorithm>

#include "value/locate.hpp"
#include "value/view_access.hpp"
#include "wire/item.hpp"
#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {

// Drops cuts that repeat another or lie inside one.
void Cutter::keep_outermost() {
  std::ranges::sort(cuts_, {}, &Cut::begin);
  std::size_t kept = 0;
  for (const Cut& cut : cuts_) {
    if (kept == 0 || cut.begin >= cuts_[kept - 1].end) cuts_[kept++] = cut;
  }
  cuts_.resize(kept);
}

void Cutter::add_counts() {
  std::ranges::sort(cuts_, {}, &Cut::container);
  const std::size_t children = cuts_.size();
  for (std::size_t i = 0; i < children; ++i) {
    const std::uint8_t* const container = cuts_[i].container;
    if (i == 0 || container != cuts_[i - 1].container) {
      const Item header = read_item(container);
      cuts_.push_back({container + 1, header.next, nullptr, header.size()});
    }
    --cuts_.back().count;
  }
  std::ranges::sort(cuts_, {}, &Cut::begin);
}

Lookup Cutter::without(View value, std::span<const std::string_view> paths, ByteScratch& buffer) {
  cuts_.clear();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i] == "$" || !check_path(paths[i])) return Error{Status::bad_path, i};
    const Location found = locate_path(value, paths[i]);
    if (found.status != Status::ok) continue;
    cuts_.push_back({found.entry, skip_value(found.value, end_of(value)), found.container, 0});
  }
  keep_outermost();
  add_counts();

  std::uint8_t* out = buffer.reserve(value.bytes().size() + kSlack);
  const std::uint8_t* kept = begin_of(value);
  for (const Cut& cut : cuts_) {
    out = put_raw(out, {kept, cut.begin});
    if (cut.container == nullptr) out = put_varint(out, cut.count);
    kept = cut.end;
  }
  return ViewAccess::document({buffer.begin(), put_raw(out, {kept, end_of(value)})});
}

}  // namespace canon::inline CANON_ABI::detail
