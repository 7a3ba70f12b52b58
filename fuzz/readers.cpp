#include "readers.hpp"

#include <simdjson.h>

namespace reference {
namespace {

Node tree_of(simdjson::dom::element element, bool& has_huge_int) {
  if (element.is_null()) return {};
  if (element.is_bool()) return {bool(element) ? Type::yes : Type::no};
  if (element.is_int64()) return {Type::integer, std::int64_t(element)};
  if (element.is_number()) {
    has_huge_int = has_huge_int || element.is_uint64();
    return {.type = Type::floating, .floating = double(element)};
  }
  if (element.is_string()) {
    return {.type = Type::string, .content = std::string(std::string_view(element))};
  }
  Node container{element.is_array() ? Type::array : Type::map};
  if (element.is_array()) {
    for (const auto item : simdjson::dom::array(element)) {
      container.children.push_back(tree_of(item, has_huge_int));
    }
  } else {
    for (const auto member : simdjson::dom::object(element)) {
      container.add(std::string(member.key), tree_of(member.value, has_huge_int));
    }
  }
  return container;
}

// The rest of a path, after a '['.
std::optional<Step> read_bracketed(std::string_view& text) {
  std::size_t size = std::min(text.find(']'), text.size());
  if (text.starts_with('"')) {
    for (size = 1; size < text.size() && text[size] != '"';) size += text[size] == '\\' ? 2 : 1;
    ++size;
  }
  if (size >= text.size() || text[size] != ']') return std::nullopt;
  const std::string inside(text.substr(0, size));
  text.remove_prefix(size + 1);
  if (inside.starts_with('"')) {
    const std::optional<Json> key = read_json(inside);
    return key ? std::optional<Step>(key->root.content) : std::nullopt;
  }
  const bool is_number =
      !inside.empty() && inside.find_first_not_of("0123456789") == std::string::npos;
  if (!is_number || (inside != "0" && inside[0] == '0')) return std::nullopt;
  return std::size_t{std::strtoull(inside.c_str(), nullptr, 10)};  // which saturates
}

// The rest of a path, after a '.'.
std::optional<Step> read_name(std::string_view& text) {
  constexpr std::string_view kLetters =
      "0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const std::string name(text.substr(0, text.find_first_not_of(kLetters)));
  if (name.empty() || name[0] <= '9') return std::nullopt;
  text.remove_prefix(name.size());
  return name;
}

}  // namespace

std::optional<Json> read_json(std::string_view text) {
  // Only some versions of simdjson skip a byte-order mark.
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  if (text.starts_with(kMark)) text.remove_prefix(kMark.size());
  if (text.starts_with(kMark)) return std::nullopt;

  static simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(simdjson::padded_string(text)).get(root) != simdjson::SUCCESS)
    return std::nullopt;
  Json json;
  json.root = tree_of(root, json.has_huge_int);
  return json;
}

std::optional<Path> read_path(std::string_view text) {
  if (!text.starts_with('$')) return std::nullopt;
  Path path;
  for (text.remove_prefix(1); !text.empty();) {
    const char mark = text[0];
    text.remove_prefix(1);
    const auto step = mark == '.'   ? read_name(text)
                      : mark == '[' ? read_bracketed(text)
                                    : std::nullopt;
    if (!step) return std::nullopt;
    path.push_back(*step);
  }
  return path;
}

}  // namespace reference
