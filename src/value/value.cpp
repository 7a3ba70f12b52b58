#include <canon/codec.hpp>
#include <canon/value.hpp>
#include <ranges>

#include "value/linked_map.hpp"

namespace canon::inline CANON_ABI {

using detail::LinkedMap;
using detail::Tree;

namespace {

constexpr Error kWrongType{Status::wrong_type};

const Value& or_throw(const Value* found, bool right_kind) {
  if (found == nullptr) detail::throw_error(right_kind ? Error{Status::not_found} : kWrongType);
  return *found;
}

// Compares all but the children.
bool alike(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return false;
  if (a.kind() >= Kind::array) return *a.count() == *b.count();
  if (a.kind() >= Kind::bytes) return Tree::chars(a) == Tree::chars(b);
  // By bits, as the bytes would compare.
  return a.is_null() ||
         (Tree::size(a) == Tree::size(b) && std::bit_cast<std::uint64_t>(Tree::payload(a)) ==
                                                std::bit_cast<std::uint64_t>(Tree::payload(b)));
}

}  // namespace

Value::Value(Kind kind, std::string_view content) : shape_(shape(kind, content.size())) {
  static constexpr std::array<char, detail::kLeastTextRoom> kNothing{};
  payload_.chars = kNothing.data();
  if (content.empty()) return;
  char* const chars = new char[std::max(content.size(), detail::kLeastTextRoom)];
  payload_.chars = chars;
  if (kind == Kind::bytes) {
    content.copy(chars, content.size());
  } else if (!detail::store_text(content, chars)) {
    shape_ |= Tree::kIllFormed;
  }
}

Value Value::array(std::initializer_list<Value> items) {
  return {{.array = new Tree::OwnedArray(items)}, shape(Kind::array), {}};
}

Value Value::map(std::initializer_list<std::pair<std::string_view, Value>> entries) {
  Value made({.first_entry = nullptr}, shape(Kind::map), {.extras = nullptr});
  for (const auto& [key, value] : entries) LinkedMap{made}[key] = value;
  if (Tree::size(made) != entries.size()) detail::throw_error({Status::duplicate_key});
  return made;
}

Value::Value(const Value& other) : Value() { Tree::copy(other, *this); }

void Value::release() noexcept { Tree::release(*this); }

Result<bool> Value::as_bool() const noexcept {
  if (kind() != Kind::boolean) return kWrongType;
  return payload_.integer != 0;
}

Result<std::int64_t> Value::as_int() const noexcept {
  if (kind() != Kind::integer) return kWrongType;
  if (Tree::is_past_int64(*this)) return Error{Status::out_of_range};
  return payload_.integer;
}

Result<double> Value::as_float() const noexcept {
  if (kind() != Kind::floating) return kWrongType;
  return payload_.floating;
}

Result<Bytes> Value::as_bytes() const noexcept {
  if (kind() != Kind::bytes) return kWrongType;
  return canon::as_bytes(Tree::chars(*this));
}

Result<std::string_view> Value::as_string() const noexcept {
  if (kind() != Kind::string) return kWrongType;
  return Tree::chars(*this);
}

Result<std::size_t> Value::count() const noexcept {
  if (kind() < Kind::array) return kWrongType;
  return kind() == Kind::array ? Tree::items(*this).size() : Tree::size(*this);
}

Result<std::span<const Value>> Value::items() const noexcept {
  if (kind() != Kind::array) return kWrongType;
  return Tree::items(*this);
}

Result<Value::Members> Value::entries() const noexcept {
  using Iterator = Members::Iterator;
  if (kind() != Kind::map) return kWrongType;
  if (Tree::is_decoded(*this)) {
    return Members(Iterator(payload_.nodes), Iterator(payload_.nodes + 2 * Tree::size(*this)));
  }
  return Members(Iterator(payload_.first_entry), Iterator());
}

const Value* Value::find(std::string_view key) const noexcept {
  if (kind() != Kind::map) return nullptr;
  if (!Tree::is_decoded(*this)) return LinkedMap::find(*this, key);
  const auto key_at = [this](std::size_t entry) { return Tree::chars(payload_.nodes[2 * entry]); };
  const auto entries = std::views::iota(std::size_t{0}, Tree::size(*this));
  const auto entry = std::ranges::lower_bound(entries, key, {}, key_at);
  return entry == entries.end() || key_at(*entry) != key ? nullptr
                                                         : &payload_.nodes[2 * *entry + 1];
}

const Value* Value::find(std::size_t index) const noexcept {
  if (kind() != Kind::array) return nullptr;
  const std::span<const Value> all = Tree::items(*this);
  return index < all.size() ? &all[index] : nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  return or_throw(find(key), kind() == Kind::map);
}

const Value& Value::operator[](std::size_t index) const {
  return or_throw(find(index), kind() == Kind::array);
}

Value& Value::operator[](std::size_t index) {
  or_throw(find(index), kind() == Kind::array);
  Tree::make_editable(*this, Kind::array);
  return Tree::detached((*payload_.array)[index]);
}

Value& Value::operator[](std::string_view key) {
  Tree::make_editable(*this, Kind::map);
  return Tree::detached(LinkedMap(*this)[key]);
}

void Value::push_back(Value item) {
  Tree::make_editable(*this, Kind::array);
  payload_.array->push_back(std::move(item));
}

void Value::insert(std::size_t index, Value item) {
  if (index > 0) or_throw(find(index - 1), is_null() || kind() == Kind::array);
  Tree::make_editable(*this, Kind::array);
  payload_.array->insert(payload_.array->begin() + static_cast<std::ptrdiff_t>(index),
                         std::move(item));
}

bool Value::erase(std::string_view key) {
  if (find(key) == nullptr) return false;
  Tree::make_editable(*this, Kind::map);
  LinkedMap(*this).erase(key);
  return true;
}

bool Value::erase(std::size_t index) {
  if (find(index) == nullptr) return false;
  Tree::make_editable(*this, Kind::array);
  payload_.array->erase(payload_.array->begin() + static_cast<std::ptrdiff_t>(index));
  return true;
}

bool Value::operator==(const Value& other) const {
  std::vector<std::pair<const Value*, const Value*>> containers;
  const auto alike_so_far = [&containers](const Value& a, const Value& b) {
    if (a.kind() >= Kind::array) containers.emplace_back(&a, &b);
    return alike(a, b);
  };
  const auto alike_members = [&](Member a, Member b) {
    return a.key == b.key && alike_so_far(a.value, b.value);
  };

  bool equal = alike_so_far(*this, other);
  while (equal && !containers.empty()) {
    const auto [a, b] = containers.back();
    containers.pop_back();
    equal = a->kind() == Kind::array
                ? std::ranges::equal(*a->items(), *b->items(), alike_so_far)
                : std::ranges::equal(*a->entries(), *b->entries(), alike_members);
  }
  return equal;
}

Result<Value> decode(Bytes bytes) noexcept {
  return detail::guarded(
      [&] { return CANON_DISPATCH(build_tree)(*detail::Arena::copy_of(bytes)); });
}

}  // namespace canon::inline CANON_ABI

std::size_t std::hash<canon::Value>::operator()(const canon::Value& value) const {
  canon::detail::SpareWriter spare;
  const canon::Lookup document = spare.writer.value(value).finish();
  if (document.error().status == canon::Status::out_of_memory) throw std::bad_alloc();
  // Values that cannot be encoded all hash alike.
  return document ? std::hash<canon::View>()(*document) : 0;
}
