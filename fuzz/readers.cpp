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

}  // namespace reference
