#include <canon/paths.hpp>

#include "value/locate.hpp"
#include "value/view_access.hpp"
#include "wire/item.hpp"

namespace canon::inline CANON_ABI {

using namespace detail;

namespace {

// `convert(item)`, if the value is of the kind.
template <class Convert>
Result<std::invoke_result_t<Convert, Item>> read_as(View value, Kind kind, Convert convert) {
  const Item item = read_item(begin_of(value));
  if (item.kind != kind) return Error{Status::wrong_type, value.offset()};
  return convert(item);
}

// Makes the child at `p` the current one.
void arrive(Position& position, const std::uint8_t* p) {
  if (position.left == 0) return;
  if (position.in_map) {
    const Item key = read_key(p);
    position.current.key = as_chars(key.content());
    p = key.next;
  }
  const std::uint8_t* const end = position.left == 1 ? position.end : skip_value(p, position.end);
  position.current.value = ViewAccess::part(position.current.value, p, end);
}

template <class Element>
Result<Children<Element>> children(View container, Kind kind) {
  return read_as(container, kind, [&](Item header) {
    Position position{{{}, container}, end_of(container), header.size(), kind == Kind::map};
    arrive(position, header.next);
    return Children<Element>(position);
  });
}

Lookup found(View root, Location location) {
  if (location.status != Status::ok) {
    return Error{location.status, root.offset() + between(begin_of(root), location.value)};
  }
  if (location.value == begin_of(root)) return root;
  return ViewAccess::part(root, location.value, skip_value(location.value, end_of(root)));
}

Lookup view_until(Bytes bytes, Stop stop) {
  if (stop.failed()) return stop.error(bytes);
  return ViewAccess::document({bytes.data(), stop.at});
}

}  // namespace

Kind View::kind() const noexcept { return kGrammar[*data_].kind; }

Result<bool> View::as_bool() const noexcept {
  return read_as(*this, Kind::boolean, [](Item item) { return item.number != 0; });
}

Result<std::int64_t> View::as_int() const noexcept {
  return read_as(*this, Kind::integer, [](Item item) { return unzigzag(item.number); });
}

Result<double> View::as_float() const noexcept {
  return read_as(*this, Kind::floating,
                 [](Item item) { return std::bit_cast<double>(item.number); });
}

Result<Bytes> View::as_bytes() const noexcept {
  return read_as(*this, Kind::bytes, [](Item item) { return item.content(); });
}

Result<std::string_view> View::as_string() const noexcept {
  return read_as(*this, Kind::string, [](Item item) { return as_chars(item.content()); });
}

Result<std::size_t> View::count() const noexcept {
  return read_as(*this, kind() == Kind::map ? Kind::map : Kind::array,
                 [](Item header) -> std::size_t { return header.size(); });
}

Result<Children<View>> View::items() const noexcept { return children<View>(*this, Kind::array); }

Result<Children<Entry>> View::entries() const noexcept { return children<Entry>(*this, Kind::map); }

void Position::advance() noexcept {
  if (left == 0) return;
  --left;
  arrive(*this, end_of(current.value));
}

Lookup View::operator[](std::string_view key) const noexcept {
  return found(*this, locate_key(*this, key));
}

Lookup View::operator[](std::size_t index) const noexcept {
  return found(*this, locate_index(*this, index));
}

Lookup View::at_path(std::string_view path) const noexcept {
  if (is_singular(path)) return found(*this, locate_path(*this, path));
  if (const auto checked = check_path(path); !checked) return checked.error();
  const Result<std::vector<View>> matches = select(*this, path);
  if (!matches) return matches.error();
  if (matches->empty()) return Error{Status::not_found, offset_};
  return matches->front();
}

Result<void> check(Bytes bytes) noexcept {
  const Stop stop = check_document(bytes);
  return stop.failed() ? stop.error(bytes) : Error{};
}

Lookup view(Bytes bytes) noexcept { return view_until(bytes, check_document(bytes)); }

Lookup view_front(Bytes bytes) noexcept {
  return view_until(bytes, CANON_DISPATCH(check_front)(bytes));
}

}  // namespace canon::inline CANON_ABI
