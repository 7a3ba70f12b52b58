// Who owns what in a tree. A built tree may be of any depth, so nothing here recurses.
#include "value/tree.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

bool owns_children(const Value& value) {
  return value.kind() >= Kind::array && !Tree::is_decoded(value);
}

// Of a container that owns its children; null if it is empty.
Value* last_child(const Value& container) {
  const Tree::Payload& payload = Tree::payload(container);
  if (container.kind() == Kind::array)
    return payload.array->empty() ? nullptr : &payload.array->back();
  return payload.map->empty() ? nullptr : &payload.map->rbegin()->second;
}

void drop_last_child(const Value& container) {
  const Tree::Payload& payload = Tree::payload(container);
  if (container.kind() == Kind::array) {
    payload.array->pop_back();
  } else {
    payload.map->erase(std::prev(payload.map->end()));
  }
}

// Leaves a null.
void delete_empty_container(Value& container) {
  const Tree::Payload& payload = Tree::payload(container);
  container.kind() == Kind::array ? delete Tree::owned(payload.array)
                                  : delete Tree::owned(payload.map);
  Tree::make(&container, Kind::null, {});
}

// Needs no memory: on the way down, the place that a child leaves holds the way back up.
void dismantle(Value current) noexcept {
  Value parent;
  for (;;) {
    Value* const last = last_child(current);
    if (last == nullptr) {
      delete_empty_container(current);
      if (parent.is_null()) return;
      current = std::move(parent);
      parent = std::move(*last_child(current));
    } else if (owns_children(*last)) {
      Value child = std::exchange(*last, std::move(parent));
      parent = std::exchange(current, std::move(child));
      continue;
    }
    drop_last_child(current);
  }
}

// Gives the null `to` a container like `from`, and has `copy(child, place)` fill in each child.
template <class Copy>
void copy_container(const Value& from, Value& to, Copy copy) {
  if (from.kind() == Kind::array) {
    const std::span<const Value> items = Tree::items(from);
    auto* const array = new Tree::Owned<Tree::Array>(items.size());
    Tree::make(&to, Kind::array, {.array = array});
    for (std::size_t i = 0; i < items.size(); ++i) copy(items[i], (*array)[i]);
  } else {
    auto* const map = new Tree::Owned<Tree::Map>;
    Tree::make(&to, Kind::map, {.map = map});
    for (const auto [key, value] : *from.entries()) {
      copy(value, map->emplace_hint(map->end(), key, nullptr)->second);
    }
  }
}

}  // namespace

void ValueAccess::copy(const Value& from, Value& to) {
  std::vector<std::pair<const Value*, Value*>> containers;
  const auto copy_or_queue = [&containers](const Value& value, Value& place) {
    if (owns_children(value)) {
      containers.emplace_back(&value, &place);
    } else if (is_decoded(value) || value.kind() < Kind::bytes) {
      if (is_decoded(value)) value.arena_->retain();
      make(&place, value.kind(), value.payload_, size(value), value.arena_);
    } else {
      place = Value(value.kind(), chars(value));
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
    value.arena_->release();
  } else if (owns_children(value)) {
    dismantle(std::move(value));
  } else {
    delete[] value.payload_.chars;
  }
}

void ValueAccess::make_editable(Value& value, Kind kind) {
  if (value.is_null()) value = kind == Kind::array ? Value::array() : Value::map();
  if (value.kind() != kind) throw_error({Status::wrong_type});
  if (!is_decoded(value)) return;
  Value editable;
  copy_container(value, editable, copy);
  const Payload& payload = editable.payload_;
  value.arena_->retain();
  (kind == Kind::array ? owned(payload.array)->origin : owned(payload.map)->origin)
      .reset(value.arena_);
  value = std::move(editable);
}

}  // namespace canon::inline CANON_ABI::detail
