#include "jsonpath.hpp"

#include <algorithm>

#include "readers.hpp"
#include "reference.hpp"

namespace reference {
namespace {

struct Malformed {};

class QueryReader {
 public:
  explicit QueryReader(std::string_view text) : rest_(text) {}

  Query read() {
    expect("$");
    Query query;
    while (!rest_.empty()) {
      skip_blanks();
      Segment& segment = query.emplace_back(take(".."));
      if (segment.descends ? !rest_.starts_with('[') : take(".")) {
        shorthand(segment);
      } else {
        bracketed(segment);
      }
    }
    return query;
  }

 private:
  bool take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }
  void expect(std::string_view word) {
    if (!take(word)) throw Malformed();
  }
  std::string take_while(bool (*test)(unsigned char)) {
    const std::string taken(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), test));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void skip_blanks() {
    take_while([](unsigned char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
  }

  void shorthand(Segment& segment) {
    if (take("*")) return void(segment.selectors.emplace_back(Wildcard()));
    const std::string name =
        take_while([](unsigned char c) { return c >= 0x80 || c == '_' || std::isalnum(c) != 0; });
    if (name.empty() || (name[0] >= '0' && name[0] <= '9')) throw Malformed();
    segment.selectors.emplace_back(name);
  }

  void bracketed(Segment& segment) {
    expect("[");
    do {
      skip_blanks();
      if (take("*")) {
        segment.selectors.emplace_back(Wildcard());
      } else if (rest_.starts_with('"') || rest_.starts_with('\'')) {
        segment.selectors.emplace_back(quoted());
      } else {
        index_or_slice(segment);
      }
      skip_blanks();
    } while (take(","));
    expect("]");
  }

  // Spelled again as a JSON string, for simdjson to read.
  std::string quoted() {
    const std::string quote(1, rest_[0]);
    std::string json;
    for (expect(quote); !take(quote);) {
      if (rest_.empty() || (quote == "'" && rest_.starts_with("\\\""))) throw Malformed();
      if (quote == "'" && take("\\'")) {
        json += '\'';
      } else if (take("\"")) {
        json += "\\\"";
      } else {
        const std::string_view unit = rest_.substr(0, rest_[0] == '\\' ? 2 : 1);
        json += unit;
        expect(unit);
      }
    }
    const std::optional<Json> name = read_json('"' + json + '"');
    if (!name) throw Malformed();
    return name->root.content;
  }

  std::optional<std::int64_t> integer() {
    const bool negative = take("-");
    const std::string digits = take_while([](unsigned char c) { return c >= '0' && c <= '9'; });
    if (digits.empty() && !negative) return std::nullopt;
    if (digits.empty() || digits.size() > 16 || (digits[0] == '0' && (negative || digits != "0")) ||
        std::stoll(digits) >= std::int64_t{1} << 53) {
      throw Malformed();
    }
    skip_blanks();
    return negative ? -std::stoll(digits) : std::stoll(digits);
  }

  void index_or_slice(Segment& segment) {
    Slice slice{integer(), {}, {}};
    if (!take(":")) {
      if (!slice.start) throw Malformed();
      return void(segment.selectors.emplace_back(*slice.start));
    }
    skip_blanks();
    slice.end = integer();
    if (take(":")) {
      skip_blanks();
      slice.step = integer();
    }
    segment.selectors.emplace_back(slice);
  }

  std::string_view rest_;
};

using Nodes = std::vector<const Node*>;

// Section 2.3.4.2.2.
void select_slice(const Slice& slice, const Node& array, Nodes& out) {
  const std::int64_t size = std::ssize(array.children);
  const std::int64_t step = slice.step.value_or(1);
  const auto normal = [&](std::int64_t index) { return index >= 0 ? index : size + index; };
  const std::int64_t start = normal(slice.start.value_or(step >= 0 ? 0 : size - 1));
  const std::int64_t end = normal(slice.end.value_or(step >= 0 ? size : -size - 1));
  const auto within = [](std::int64_t index, std::int64_t low, std::int64_t high) {
    return std::min(std::max(index, low), high);
  };
  if (step > 0) {
    for (auto i = within(start, 0, size); i < within(end, 0, size); i += step)
      out.push_back(&array.children[i]);
  } else if (step < 0) {
    for (auto i = within(start, -1, size - 1); within(end, -1, size - 1) < i; i += step)
      out.push_back(&array.children[i]);
  }
}

void apply(const Segment& segment, const Node& node, Nodes& out) {
  for (const auto& selector : segment.selectors) {
    if (const auto* slice = std::get_if<Slice>(&selector)) {
      if (node.type == Type::array) select_slice(*slice, node, out);
      continue;
    }
    for (const std::size_t i : node.order()) {
      const auto* name = std::get_if<std::string>(&selector);
      const auto* index = std::get_if<std::int64_t>(&selector);
      const auto place = static_cast<std::int64_t>(i);
      if (std::holds_alternative<Wildcard>(selector) ||
          (name != nullptr && node.type == Type::map && node.keys[i] == *name) ||
          (index != nullptr && node.type == Type::array &&
           (*index == place || *index == place - std::ssize(node.children)))) {
        out.push_back(&node.children[i]);
      }
    }
  }
  if (!segment.descends) return;
  for (const std::size_t i : node.order()) apply(segment, node.children[i], out);
}

}  // namespace

std::optional<Query> read_query(std::string_view text) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  if (well_formed_prefix(bytes) != text.size()) return std::nullopt;
  try {
    return QueryReader(text).read();
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

std::optional<Path> read_path(std::string_view text) {
  const std::optional<Query> query = read_query(text);
  if (!query) return std::nullopt;
  Path path;
  for (const Segment& segment : *query) {
    if (segment.descends || segment.selectors.size() != 1) return std::nullopt;
    const auto* index = std::get_if<std::int64_t>(segment.selectors.data());
    if (const auto* name = std::get_if<std::string>(segment.selectors.data())) {
      path.emplace_back(*name);
    } else if (index != nullptr && *index >= 0) {
      path.emplace_back(static_cast<std::size_t>(*index));
    } else {
      return std::nullopt;
    }
  }
  return path;
}

std::optional<Nodes> evaluate(const Query& query, const Node& root, std::size_t most) {
  Nodes nodes{&root};
  for (const Segment& segment : query) {
    Nodes next;
    for (const Node* node : nodes) {
      apply(segment, *node, next);
      if (next.size() > most) return std::nullopt;
    }
    nodes = std::move(next);
  }
  return nodes;
}

}  // namespace reference
