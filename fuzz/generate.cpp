#include "generate.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <set>

namespace canon::fuzz {

using reference::Node;
using reference::Type;

namespace {

// The ends of each range of UTF-8, what text escapes, and characters that UTF-16 orders otherwise.
constexpr char32_t kCharacters[] = {'a',    'b',    '_',    '0',     ' ',     '"',     '\\',
                                    '/',    0,      '\b',   '\f',    '\n',    '\r',    '\t',
                                    0x1f,   0x7f,   0x80,   0xe9,    0x7ff,   0x800,   0xd7ff,
                                    0xe000, 0xfeff, 0xffff, 0x10000, 0x1f40d, 0x10ffff};

// Beside the sizes at which a count takes another byte or the library changes its method.
std::size_t large_size(Choices& choices, std::size_t most) {
  constexpr std::size_t kSizes[] = {16, 64, 96, 128, 256, 1000, 8192, 16384, 20000};
  const std::size_t size = std::min(choices.pick(kSizes), most);
  return size + choices.below(5) - 2;
}

class Grower {
 public:
  explicit Grower(Choices& choices) : choices_(choices) {}

  Node value(std::size_t levels) {
    if (levels == 0 || nodes_left_ <= 0 || choices_.one_in(4)) return any_scalar(choices_);
    const std::size_t shape = choices_.below(24);
    if (shape == 20) return {.type = Type::string, .content = long_string()};
    if (shape == 21) return numbers();
    if (shape == 22) return records();
    const bool is_large = shape == 23;
    const std::size_t count = is_large ? large_size(choices_, 1000) : choices_.below(6);
    nodes_left_ -= static_cast<std::ptrdiff_t>(count);
    Node container{choices_.one_in(3) ? Type::array : Type::map};
    if (container.type == Type::map) container.keys = keys(count);
    for (std::size_t i = 0; i < count; ++i) {
      container.children.push_back(value(is_large && !choices_.one_in(32) ? 0 : levels - 1));
    }
    return container;
  }

 private:
  std::vector<std::string> keys(std::size_t count) {
    const std::string prefix = choices_.one_in(2) ? any_string(choices_) : "";
    std::set<std::string> keys;
    while (keys.size() < count) {
      std::string key = prefix;
      do
        key +=
            choices_.one_in(8) ? any_string(choices_) : reference::utf8(choices_.pick(kCharacters));
      while (keys.contains(key));
      keys.insert(key);
    }
    return {keys.begin(), keys.end()};
  }

  std::string long_string() {
    nodes_left_ -= 200;
    std::string text(large_size(choices_, 20000), 'x');
    return text.insert(choices_.below(text.size()), any_string(choices_));
  }

  Node numbers() {
    Node array{Type::array};
    const bool floats = choices_.one_in(2);
    array.children.resize(large_size(choices_, choices_.one_in(8) ? 16384 : 1000));
    nodes_left_ -= std::ssize(array.children);
    for (Node& item : array.children) {
      item = floats ? Node{Type::floating, 0, any_float(choices_)}
                    : Node{Type::integer, any_int(choices_)};
    }
    return array;
  }

  // Nearly the same map over and over, which the library's guesses of keys and orders are for.
  Node records() {
    Node array{Type::array};
    Node record{.type = Type::map, .keys = keys(1 + choices_.below(12))};
    record.children.resize(record.keys.size());
    for (std::size_t left = choices_.below(40); left > 0; --left, nodes_left_ -= 6) {
      for (Node& field : record.children) field = any_scalar(choices_);
      if (choices_.one_in(4)) edit(record, choices_);
      array.children.push_back(record);
    }
    return array;
  }

  Choices& choices_;
  std::ptrdiff_t nodes_left_ = 1000;
};

class Speller {
 public:
  explicit Speller(Choices& choices)
      : choices_(choices),
        spacing_(choices.below(3)),
        escaping_(choices.one_in(2)),
        order_seed_(choices.one_in(2) ? choices.bits() : 0) {}

  std::string text(const Node& root) && {
    value(root, 0);
    space(0);
    return std::move(out_);
  }

 private:
  // None, regular indentation, or any.
  void space(std::size_t depth) {
    if (spacing_ == 1) out_.append("\n").append(std::min<std::size_t>(depth, 40) * 2, ' ');
    while (spacing_ == 2 && choices_.one_in(3)) {
      const char blank = " \t\r\n"[choices_.below(4)];
      out_.append(choices_.one_in(64) ? choices_.below(600) : 1, blank);
    }
  }

  void print(const char* format, auto... values) {
    char text[400];
    out_.append(text, std::snprintf(text, sizeof text, format, values...));
  }

  void string(std::string_view text) {
    out_ += '"';
    while (!text.empty()) {
      const auto first = static_cast<std::uint8_t>(text[0]);
      const std::string_view character = text.substr(0, std::max(1, std::countl_one(first)));
      text.remove_prefix(character.size());
      const std::size_t letter = std::string_view("\"\\/\b\f\n\r\t").find(character[0]);
      const bool must = first < 0x20 || first == '"' || first == '\\';
      if (!must && (!escaping_ || first == 'x' || !choices_.one_in(4))) {
        out_ += character;
      } else if (letter != std::string_view::npos && !(escaping_ && choices_.one_in(3))) {
        out_ += {'\\', "\"\\/bfnrt"[letter]};
      } else {
        for (const unsigned unit : reference::utf16(character)) {
          print(escaping_ && choices_.one_in(2) ? "\\u%04X" : "\\u%04x", unit);
        }
      }
    }
    out_ += '"';
  }

  void floating(double number) {
    if (choices_.one_in(4)) {
      const int places = 16 + static_cast<int>(choices_.below(8));
      return print(choices_.one_in(2) ? "%.*e" : "%.*E", places, number);
    }
    char text[32];
    const std::string_view shortest(text, std::to_chars(text, std::end(text), number).ptr);
    out_.append(shortest).append(shortest.find_first_of(".e") == std::string_view::npos ? ".0"
                                                                                        : "");
  }

  void container(const Node& node, std::size_t depth) {
    const bool is_map = node.type == Type::map;
    std::vector<std::size_t> order = node.order();
    // With a seed, maps of one size are all in one order.
    if (is_map && order_seed_ != 0) order = Choices(order_seed_).shuffled(order.size());
    if (is_map && order_seed_ == 0 && !choices_.one_in(4)) order = choices_.shuffled(order.size());
    out_ += is_map ? '{' : '[';
    for (const std::size_t index : order) {
      if (index != order[0]) out_ += ',';
      if (is_map) {
        space(depth + 1);
        string(node.keys[index]);
        if (spacing_ == 2) space(0);
        out_ += ':';
      }
      value(node.children[index], depth + 1);
      if (spacing_ == 2) space(0);
    }
    space(depth);
    out_ += is_map ? '}' : ']';
  }

  void value(const Node& node, std::size_t depth) {
    space(depth);
    if (node.is_container()) return container(node, depth);
    if (node.type == Type::string) return string(node.content);
    if (node.type == Type::floating) return floating(node.floating);
    if (node.type == Type::integer) {
      out_ += node.integer == 0 && choices_.one_in(4) ? "-0" : std::to_string(node.integer);
    } else if (node.type == Type::bytes) {
      out_ += "h\"";
      for (const char byte : node.content) print("%02x", byte & 0xff);
      out_ += '"';
    } else {
      out_ += reference::jcs(node);
    }
  }

  Choices& choices_;
  std::size_t spacing_;
  bool escaping_;
  std::uint64_t order_seed_;
  std::string out_;
};

}  // namespace

Choices::Choices(std::span<const std::uint8_t> input)
    : input_(input),
      random_(std::accumulate(input.begin(), input.end(), std::uint64_t{0},
                              [](auto seed, auto byte) { return seed * 257 + byte + 1; })) {}

std::uint64_t Choices::take(std::size_t size) {
  if (input_.size() < size) {
    input_ = {};
    return random_();
  }
  std::uint64_t number = 0;
  for (const std::uint8_t byte : input_.first(size)) number = number << 8 | byte;
  input_ = input_.subspan(size);
  return number;
}

std::uint64_t Choices::bits() { return take(8); }

std::size_t Choices::below(std::size_t bound) {
  return take(bound <= 256 ? 1 : bound <= 65536 ? 2 : 8) % bound;
}

std::vector<std::size_t> Choices::shuffled(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (; count > 1; --count) std::swap(order[count - 1], order[below(count)]);
  return order;
}

std::int64_t any_int(Choices& choices) {
  const std::size_t shift = choices.below(64);
  const std::uint64_t bits = choices.one_in(3) ? (std::uint64_t{1} << shift) + choices.below(3) - 1
                                               : choices.bits() >> shift;
  return static_cast<std::int64_t>(choices.one_in(2) ? 0 - bits : bits);
}

double any_float(Choices& choices) {
  // Small ints have the bits of subnormals.
  auto number =
      std::bit_cast<double>(choices.one_in(4) ? any_int(choices) : std::int64_t(choices.bits()));
  if (choices.one_in(2)) {
    number = static_cast<double>(any_int(choices));
    for (std::size_t places = choices.below(5); places > 0; --places) number /= 1000;
  }
  return std::isfinite(number) && number != 0 ? number : 0.0;
}

std::string any_string(Choices& choices) {
  std::string text;
  for (std::size_t parts = choices.below(5); parts > 0; --parts) {
    text += choices.one_in(4) ? std::string(choices.below(70), 'x')
                              : reference::utf8(choices.pick(kCharacters));
  }
  return text;
}

Node any_scalar(Choices& choices) {
  const std::size_t choice = choices.below(256);
  // Bytes are rare, so that most values are also JSON.
  if (choice == 255) return {.type = Type::bytes, .content = any_string(choices) + "\xff"};
  if (choice < 48) return {static_cast<Type>(choice % 3)};
  if (choice % 3 == 0) return {Type::integer, any_int(choices)};
  if (choice % 3 == 1) return {Type::floating, 0, any_float(choices)};
  return {.type = Type::string, .content = any_string(choices)};
}

Node any_value(Choices& choices) {
  Node value = Grower(choices).value(1 + choices.below(6));
  if (!choices.one_in(32)) return value;
  for (std::size_t depth = value.depth(); depth < 512; ++depth) {
    Node outer{choices.one_in(2) ? Type::array : Type::map};
    outer.children.resize(1 + choices.below(2));
    outer.children[0] = std::move(value);
    if (outer.type == Type::map) outer.keys = {"b", "a"};
    outer.keys.resize(std::min(outer.keys.size(), outer.children.size()));
    value = std::move(outer);
  }
  return value;
}

void edit(Node& value, Choices& choices) {
  if (!value.is_container()) {
    value = any_scalar(choices);
    return;
  }
  const bool is_map = value.type == Type::map;
  if (value.children.empty() || choices.one_in(8)) {
    const auto at = static_cast<std::ptrdiff_t>(choices.below(value.children.size() + 1));
    const std::string key = any_string(choices);
    if (std::find(value.keys.begin(), value.keys.end(), key) != value.keys.end()) return;
    value.children.insert(value.children.begin() + at, any_scalar(choices));
    if (is_map) value.keys.insert(value.keys.begin() + at, key);
    return;
  }
  const auto at = static_cast<std::ptrdiff_t>(choices.below(value.children.size()));
  if (!choices.one_in(8)) return edit(value.children[at], choices);
  value.children.erase(value.children.begin() + at);
  if (is_map) value.keys.erase(value.keys.begin() + at);
}

std::string any_text(const Node& value, Choices& choices) { return Speller(choices).text(value); }

}  // namespace canon::fuzz
