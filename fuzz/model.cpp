#include "model.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <map>
#include <numeric>
#include <set>

namespace reference {
namespace {

void put_varint(std::string& out, std::uint64_t number) {
  for (; number >= 128; number /= 128) out += static_cast<char>(128 + number % 128);
  out += static_cast<char>(number);
}

void put_sized(std::string& out, const std::string& content) {
  put_varint(out, content.size());
  out += content;
}

void put_value(std::string& out, const Node& value) {
  out += static_cast<char>(value.type);
  if (value.type == Type::integer) {
    const auto twice = 2 * static_cast<std::uint64_t>(value.integer);
    put_varint(out, value.integer >= 0 ? twice : 0 - twice - 1);
  } else if (value.type == Type::floating) {
    const auto bits = std::bit_cast<std::uint64_t>(value.floating);
    for (int shift = 56; shift >= 0; shift -= 8) out += static_cast<char>(bits >> shift);
  } else if (value.type == Type::bytes || value.type == Type::string) {
    put_sized(out, value.content);
  } else if (value.is_container()) {
    put_varint(out, value.children.size());
    for (const std::size_t index : value.order()) {
      if (value.type == Type::map) put_sized(out, value.keys[index]);
      put_value(out, value.children[index]);
    }
  }
}

std::string jcs_string(const std::string& text, bool escapes_controls = true) {
  const std::string_view escaped = escapes_controls ? "\"\\\b\f\n\r\t" : "\"\\";
  std::string out = "\"";
  for (const char byte : text) {
    char spelling[8] = {};
    if (const std::size_t at = escaped.find(byte); at != std::string_view::npos) {
      std::snprintf(spelling, sizeof spelling, "\\%c", "\"\\bfnrt"[at]);
    } else if (escapes_controls && static_cast<unsigned char>(byte) < 0x20) {
      std::snprintf(spelling, sizeof spelling, "\\u%04x", byte);
    }
    out += spelling[0] != 0 ? spelling : std::string(1, byte);
  }
  return out + '"';
}

// In the order of their encoding.
std::map<Step, const Node*> children_of(const Node& container) {
  std::map<Step, const Node*> children;
  for (std::size_t i = 0; i < container.children.size(); ++i) {
    children[container.type == Type::map ? Step(container.keys[i]) : Step(i)] =
        &container.children[i];
  }
  return children;
}

void compare(const Node* a, const Node* b, Path& path, std::vector<Change>& changes) {
  if (a == nullptr || b == nullptr || a->type != b->type || !a->is_container()) {
    Change change{{}, a != nullptr ? encode(*a) : "", b != nullptr ? encode(*b) : ""};
    if (change.before != change.after) changes.emplace_back(std::move(change)).path = path;
    return;
  }
  const auto descend = [&](const Step& step, const Node* before, const Node* after) {
    path.push_back(step);
    compare(before, after, path, changes);
    path.pop_back();
  };
  auto added = children_of(*b);
  for (const auto& [step, before] : children_of(*a)) {
    const auto after = added.extract(step);
    descend(step, before, after ? after.mapped() : nullptr);
  }
  for (const auto& [step, after] : added) descend(step, nullptr, after);
}

}  // namespace

void Node::add(std::string key, Node value) {
  keys.push_back(std::move(key));
  children.push_back(std::move(value));
}

bool Node::has_repeated_key() const {
  return std::set<std::string_view>(keys.begin(), keys.end()).size() < keys.size();
}

std::size_t Node::depth() const {
  std::size_t below = 0;
  for (const Node& child : children) below = std::max(below, child.depth());
  return is_container() ? below + 1 : 0;
}

std::vector<std::size_t> Node::order() const {
  std::vector<std::size_t> indexes(children.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  // std::string compares its bytes as unsigned, as B10 does.
  if (type == Type::map) {
    std::sort(indexes.begin(), indexes.end(), [this](auto a, auto b) { return keys[a] < keys[b]; });
  }
  return indexes;
}

bool Node::any(bool (*test)(const Node&)) const {
  return test(*this) || std::any_of(children.begin(), children.end(),
                                    [test](const Node& child) { return child.any(test); });
}

std::string encode(const Node& value) {
  std::string out;
  put_value(out, value);
  return out;
}

// ECMAScript's Number::toString, on the standard library's shortest digits.
std::string jcs_number(double number) {
  if (number == 0) return "0";
  if (number < 0) return "-" + jcs_number(-number);
  char text[32] = {};
  std::to_chars(text, text + sizeof text - 1, number, std::chars_format::scientific);
  const std::string scientific = text;
  std::string digits = scientific.substr(0, scientific.find('e'));
  std::erase(digits, '.');
  const int whole = std::stoi(scientific.substr(scientific.find('e') + 1)) + 1;
  const int count = static_cast<int>(digits.size());
  if (count <= whole && whole <= 21) return digits + std::string(whole - count, '0');
  if (0 < whole && whole <= 21) return digits.insert(whole, ".");
  if (-6 < whole && whole <= 0) return "0." + std::string(-whole, '0') + digits;
  if (count > 1) digits.insert(1, ".");
  return digits + (whole > 0 ? "e+" : "e") + std::to_string(whole - 1);
}

std::string jcs(const Node& value) {
  if (value.type == Type::null) return "null";
  if (value.type == Type::no) return "false";
  if (value.type == Type::yes) return "true";
  if (value.type == Type::integer) return jcs_number(static_cast<double>(value.integer));
  if (value.type == Type::floating) return jcs_number(value.floating);
  if (value.type == Type::string) return jcs_string(value.content);
  std::string inside;
  if (value.type == Type::array) {
    for (const Node& item : value.children) inside.append(inside.empty() ? "" : ",") += jcs(item);
    return "[" + inside + "]";
  }
  std::map<std::u16string, std::size_t> sorted;
  for (std::size_t i = 0; i < value.keys.size(); ++i) sorted[utf16(value.keys[i])] = i;
  for (const auto& [units, i] : sorted) {
    inside.append(inside.empty() ? "" : ",") +=
        jcs_string(value.keys[i]) + ":" + jcs(value.children[i]);
  }
  return "{" + inside + "}";
}

std::string sorted_json(const Node& value, bool escapes_controls) {
  if (value.type == Type::integer) return std::to_string(value.integer);
  if (value.type == Type::string) return jcs_string(value.content, escapes_controls);
  if (!value.is_container()) return jcs(value);
  std::string inside;
  for (const std::size_t i : value.order()) {
    if (!inside.empty()) inside += ',';
    if (value.type == Type::map) inside += jcs_string(value.keys[i], escapes_controls) + ':';
    inside += sorted_json(value.children[i], escapes_controls);
  }
  return value.type == Type::map ? "{" + inside + "}" : "[" + inside + "]";
}

std::string utf8(char32_t character) {
  if (character < 0x80) return {static_cast<char>(character)};
  const int size = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
  std::string out(size, 0);
  for (int i = size - 1; i > 0; --i, character /= 64)
    out[i] = static_cast<char>(128 + character % 64);
  out[0] = static_cast<char>((0xff00U >> size) + character);
  return out;
}

std::u16string utf16(std::string_view text) {
  std::u16string units;
  for (std::size_t at = 0; at < text.size();) {
    const auto first = static_cast<std::uint8_t>(text[at++]);
    const int ones = std::countl_one(first);
    std::uint32_t character = first & (0x7fU >> ones);
    for (int i = 1; i < ones; ++i) character = character * 64 + (text[at++] & 63);
    if (character >= 0x10000) units += static_cast<char16_t>(0xd800 + (character - 0x10000) / 1024);
    units += static_cast<char16_t>(character >= 0x10000 ? 0xdc00 + character % 1024 : character);
  }
  return units;
}

Node without(const Node& root, const std::set<const Node*>& dropped) {
  if (!root.is_container()) return root;
  Node copy{root.type};
  for (std::size_t i = 0; i < root.children.size(); ++i) {
    if (dropped.contains(&root.children[i])) continue;
    copy.children.push_back(without(root.children[i], dropped));
    if (root.type == Type::map) copy.keys.push_back(root.keys[i]);
  }
  return copy;
}

std::vector<Change> diff(const Node& a, const Node& b) {
  Path path;
  std::vector<Change> changes;
  compare(&a, &b, path, changes);
  return changes;
}

}  // namespace reference
