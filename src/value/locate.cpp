#include "value/locate.hpp"

#include "text/path.hpp"
#include "value/view_access.hpp"
#include "wire/item.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// `compare(key)` places the wanted key against one of the map's.
template <class Compare>
Location find_key(const std::uint8_t* map, const std::uint8_t* limit, Compare compare) {
  const Item header = read_item(map);
  if (header.kind != Kind::map) return {Status::wrong_type, map};
  const std::uint8_t* entry = header.next;
  for (std::size_t left = header.size(); left > 0; --left) {
    const Item key = read_key(entry);
    const int order = compare(key.content());
    if (order == 0) return {Status::ok, key.next, map, entry};
    if (order < 0 || left == 1) break;
    entry = skip_value(key.next, limit);
  }
  return {Status::not_found, map};
}

Location find_index(const std::uint8_t* array, const std::uint8_t* limit, std::size_t index) {
  const Item header = read_item(array);
  if (header.kind != Kind::array) return {Status::wrong_type, array};
  if (index >= header.number) return {Status::not_found, array};
  const std::uint8_t* const item =
      index == 0 ? header.next : CANON_DISPATCH(skip_front)({header.next, limit}, index);
  return {Status::ok, item, array, item};
}

}  // namespace

Location locate_key(View map, std::string_view key) {
  return find_key(begin_of(map), end_of(map),
                  [key](Bytes other) { return compare_keys(as_bytes(key), other); });
}

Location locate_index(View array, std::size_t index) {
  return find_index(begin_of(array), end_of(array), index);
}

Location locate_path(View root, std::string_view path) {
  Location location{Status::ok, begin_of(root)};
  PathReader reader(path);
  for (auto step = reader.next(); step && location.status == Status::ok; step = reader.next()) {
    const auto compare = [&step](Bytes key) { return step->compare(key); };
    location = step->is_key ? find_key(location.value, end_of(root), compare)
                            : find_index(location.value, end_of(root), step->index);
  }
  return location;
}

}  // namespace canon::inline CANON_ABI::detail
