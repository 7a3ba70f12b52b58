#include "value/locate.hpp"

#include "text/path_reader.hpp"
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
    if (order == 0) return {Status::ok, key.next};
    if (order < 0 || left == 1) break;
    entry = skip_value(key.next, limit);
  }
  return {Status::not_found, map};
}

// A negative index counts from the end.
Location find_index(const std::uint8_t* array, const std::uint8_t* limit, std::int64_t index) {
  const Item header = read_item(array);
  if (header.kind != Kind::array) return {Status::wrong_type, array};
  const std::uint64_t before = static_cast<std::uint64_t>(index) + (index < 0 ? header.number : 0);
  if (before >= header.number) return {Status::not_found, array};
  if (before == 0) return {Status::ok, header.next};
  return {Status::ok,
          CANON_DISPATCH(skip_front)({header.next, limit}, static_cast<std::size_t>(before))};
}

}  // namespace

Location locate_key(View map, std::string_view key) {
  return find_key(begin_of(map), end_of(map),
                  [key](Bytes other) { return compare_keys(as_bytes(key), other); });
}

Location locate_index(View array, std::size_t index) {
  return find_index(begin_of(array), end_of(array),
                    static_cast<std::int64_t>(std::min<std::uint64_t>(index, INT64_MAX)));
}

Location locate_path(View root, std::string_view path) {
  Location location{Status::ok, begin_of(root)};
  PathReader reader(path);
  for (auto step = reader.next(); step && location.status == Status::ok; step = reader.next()) {
    const auto compare = [&step](Bytes key) { return step->compare(key); };
    location = step->type == Selector::Type::name
                   ? find_key(location.value, end_of(root), compare)
                   : find_index(location.value, end_of(root), step->index);
  }
  return location;
}

}  // namespace canon::inline CANON_ABI::detail
