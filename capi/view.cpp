// The C functions that read.
#include <variant>

#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

namespace {

template <class T, class Out>
canon_status read(const canon_view* value, Result<T> (View::*access)() const noexcept, Out* out) {
  if (is_missing(value) || any_null(out)) return bad_argument();
  return deliver((view_of(value).*access)(), out);
}

// What a canon_iterator holds.
using Iterator = std::variant<Children<View>::Iterator, Children<Entry>::Iterator>;
static_assert(std::is_trivially_copyable_v<Iterator> && sizeof(Iterator) <= sizeof(canon_iterator));

void save(const Iterator& iterator, canon_iterator* out) {
  std::memcpy(out, &iterator, sizeof iterator);
}

Entry as_entry(View item) { return {{}, item}; }
Entry as_entry(Entry entry) { return entry; }

}  // namespace

canon_status canon_view_of(const void* data, size_t size, canon_view* out, canon_error* error) {
  if (any_null(out) || is_missing(data, size)) return bad_argument(error);
  return deliver(view(bytes_of(data, size)), out, error);
}

canon_status canon_view_front(const void* data, size_t size, canon_view* out, canon_error* error) {
  if (any_null(out) || is_missing(data, size)) return bad_argument(error);
  return deliver(view_front(bytes_of(data, size)), out, error);
}

canon_status canon_view_kind(const canon_view* view, canon_kind* out) {
  if (is_missing(view) || any_null(out)) return bad_argument();
  *out = static_cast<canon_kind>(view_of(view).kind());
  return CANON_OK;
}

canon_status canon_view_bool(const canon_view* view, int* out) {
  return read(view, &View::as_bool, out);
}

canon_status canon_view_int(const canon_view* view, int64_t* out) {
  return read(view, &View::as_int, out);
}

canon_status canon_view_float(const canon_view* view, double* out) {
  return read(view, &View::as_float, out);
}

canon_status canon_view_bytes(const canon_view* view, canon_bytes* out) {
  return read(view, &View::as_bytes, out);
}

canon_status canon_view_string(const canon_view* view, canon_bytes* out) {
  return read(view, &View::as_string, out);
}

canon_status canon_view_count(const canon_view* view, size_t* out) {
  return read(view, &View::count, out);
}

canon_status canon_view_key(const canon_view* map, const char* key, size_t size, canon_view* out) {
  if (is_missing(map) || is_missing(key, size) || any_null(out)) return bad_argument();
  return deliver(view_of(map)[std::string_view(key, size)], out);
}

canon_status canon_view_index(const canon_view* array, size_t index, canon_view* out) {
  if (is_missing(array) || any_null(out)) return bad_argument();
  return deliver(view_of(array)[index], out);
}

canon_status canon_view_path(const canon_view* view, const char* path, canon_view* out,
                             canon_error* error) {
  if (is_missing(view) || any_null(path, out)) return bad_argument(error);
  return deliver(view_of(view).at_path(path), out, error);
}

canon_status canon_view_iterate(const canon_view* view, canon_iterator* out) {
  if (is_missing(view) || any_null(out)) return bad_argument();
  if (const auto items = view_of(view).items()) {
    save(items->begin(), out);
    return CANON_OK;
  }
  const auto entries = view_of(view).entries();
  if (entries) save(entries->begin(), out);
  return report(entries.error());
}

canon_status canon_iterator_next(canon_iterator* iterator, canon_bytes* key, canon_view* value) {
  if (any_null(iterator, value)) return bad_argument();
  Iterator state;
  std::memcpy(static_cast<void*>(&state), iterator, sizeof state);
  const auto next = [&]<class Place>(Place& place) -> canon_status {
    if (place == Place()) return CANON_NOT_FOUND;
    const Entry entry = as_entry(*place++);
    if (key != nullptr) store(entry.key, key);
    store(entry.value, value);
    save(state, iterator);
    return CANON_OK;
  };
  return std::visit(next, state);
}

canon_status canon_visit(const void* data, size_t size,
                         int (*visitor)(void* user, const canon_token* token), void* user,
                         canon_error* error) {
  if (any_null(visitor) || is_missing(data, size)) return bad_argument(error);
  return report(detail::visit(bytes_of(data, size), visitor, user).error(), error);
}
