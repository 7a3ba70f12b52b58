// Values as plain trees, and what the spec says of them, with none of the library's code.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace reference {

// In the order of B1.
enum class Type : std::uint8_t { null, no, yes, integer, floating, bytes, string, array, map };

struct Node {
  Type type = Type::null;
  std::int64_t integer = 0;
  double floating = 0;
  std::string content{};            // of bytes or a string
  std::vector<Node> children{};     // items, or the values of entries
  std::vector<std::string> keys{};  // in any order, one for each child of a map

  void add(std::string key, Node value);
  [[nodiscard]] bool is_container() const { return type >= Type::array; }
  [[nodiscard]] bool has_repeated_key() const;  // of its own
  [[nodiscard]] std::size_t depth() const;
  // The indexes of the children, in the order in which they are encoded.
  [[nodiscard]] std::vector<std::size_t> order() const;

  // Whether `test` holds for this node or any below it.
  [[nodiscard]] bool any(bool (*test)(const Node&)) const;
};

// Of a tree that is a Canon value.
std::string encode(const Node& value);

// RFC 8785 of a tree with no bytes in it, and of one number.
std::string jcs(const Node& value);
std::string jcs_number(double number);

// The Matrix or the TUF form of a tree whose numbers are whole, and that has no bytes.
std::string sorted_json(const Node& value, bool escapes_controls);

std::string utf8(char32_t character);
std::u16string utf16(std::string_view text);

// A path is keys and indexes.
using Step = std::variant<std::string, std::size_t>;
using Path = std::vector<Step>;

Node without(const Node& root, const std::set<const Node*>& dropped);

struct Change {
  Path path;
  std::string before;  // encoded; empty where there is no value
  std::string after;

  friend bool operator==(const Change&, const Change&) = default;
};
std::vector<Change> diff(const Node& a, const Node& b);

}  // namespace reference
