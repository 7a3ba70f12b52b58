// Who owns what in a tree. A built tree may be of any depth, so nothing here recurses.
#include "value/tree.hpp"

#include <canon/detail/writer_tools.hpp>

#include "value/linked_map.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

bool owns_children(const Value& value) {
  return value.kind() >= Kind::array && !Tree::is_decoded(value);
}

// The child that is cheapest to drop, of a container that owns its children; null if it is empty.
Value* next_child(const Value& container) {
  if (container.kind() == Kind::array) {
    Tree::OwnedArray& items = *Tree::array(container);
    return items.empty() ? nullptr : &items.back();
  }
  MapEntry* const first = Tree::payload(container).first_entry;
  return first == nullptr ? nullptr : &first->value;
}

void drop_next_child(Value& container) {
  container.kind() == Kind::array ? Tree::array(container)->pop_back()
                                  : LinkedMap(container).drop_first();
}

// Leaves a null.
void delete_empty_container(Value& container) {
  container.kind() == Kind::array ? delete Tree::array(container) : LinkedMap(container).release();
  Tree::make(&container, Kind::null, {});
}

// Needs no memory: on the way down, the place that a child leaves holds the way back up.
void dismantle(Value current) noexcept {
  Value parent;
  for (;;) {
    Value* const next = next_child(current);
    if (next == nullptr) {
      delete_empty_container(current);
      if (parent.is_null()) return;
      current = std::move(parent);
      parent = std::move(*next_child(current));
    } else if (owns_children(*next)) {
      Value child = std::exchange(*next, std::move(parent));
      parent = std::exchange(current, std::move(child));
      continue;
    }
    drop_next_child(current);
  }
}

// Gives the null `to` a container like `from`, and has `copy(child, place)` fill in each child.
template <class Copy>
void copy_container(const Value& from, Value& to, Copy copy) {
  if (from.kind() == Kind::array) {
    const std::span<const Value> items = Tree::items(from);
    auto* const array = new Tree::OwnedArray(items.size());
    Tree::make(&to, Kind::array, {.array = array});
    for (std::size_t i = 0; i < items.size(); ++i) copy(items[i], (*array)[i]);
  } else {
    to = Value::map();
    MapEntry* last = nullptr;
    for (const auto [key, value] : *from.entries()) {
      last = LinkedMap(to).insert_after(last, key);
      copy(value, last->value);
    }
  }
}

bool is_small_decoded_part(const Value& value) {
  if (!Tree::is_decoded(value)) return false;
  if (value.kind() >= Kind::array) return !Tree::has(value, Tree::kLargePart);
  return Tree::size(value) < Tree::owner(value).arena->bytes().size() / kLargePartOneIn;
}

// Of a decoded container, which only a lack of memory can keep from being encoded.
Value in_own_arena(const Value& part) {
  SpareWriter spare;
  Result<Value> copy =
      spare.writer.value(part).finish().transform(&View::bytes).and_then([](Bytes bytes) {
        return decode(bytes);
      });
  if (!copy) throw std::bad_alloc();
  return *std::move(copy);
}

}  // namespace

void ValueAccess::share(const Value& from, Value& to) {
  assert(is_decoded(from) || from.kind() < Kind::bytes);
  if (is_decoded(from)) from.owner_.arena->retain();
  new (&to) Value(from.payload_, from.shape_, from.owner_);
}

void ValueAccess::copy(const Value& from, Value& to) {
  std::vector<std::pair<const Value*, Value*>> containers;
  const auto copy_or_queue = [&containers](const Value& value, Value& place) {
    if (owns_children(value)) {
      containers.emplace_back(&value, &place);
    } else if (value.kind() < Kind::bytes || (is_decoded(value) && !is_small_decoded_part(value))) {
      share(value, place);
    } else {
      place = value.kind() >= Kind::array ? in_own_arena(value) : Value(value.kind(), chars(value));
    }
  };
  copy_or_queue(from, to);
  while (!containers.empty()) {
    const auto [container, place] = containers.back();
    containers.pop_back();
    copy_container(*container, *place, copy_or_queue);
  }
}

void ValueAccess::release(Value& value) noexcept {
  if (is_decoded(value)) {
    value.owner_.arena->release();
  } else if (owns_children(value)) {
    dismantle(std::move(value));
  } else if (size(value) > 0) {
    delete[] value.payload_.chars;
  }
}

void ValueAccess::make_editable(Value& value, Kind kind) {
  if (value.is_null()) value = kind == Kind::array ? Value::array() : Value::map();
  if (value.kind() != kind) throw_error({Status::wrong_type});
  if (!is_decoded(value)) return;
  Value editable;
  copy_container(value, editable, share);
  Arena::Reference& origin =
      kind == Kind::array ? array(editable)->origin : LinkedMap(editable).extras().origin;
  value.owner_.arena->retain();
  origin.reset(value.owner_.arena);
  value = std::move(editable);
}

Value& ValueAccess::detached(Value& child) {
  if (is_small_decoded_part(child)) child = Value(child);
  return child;
}

}  // namespace canon::inline CANON_ABI::detail
