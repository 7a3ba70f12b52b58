// A second opinion on paths: RFC 9535, less its filters, as its grammar and its prose have it.
#pragma once

#include "model.hpp"

namespace reference {

struct Wildcard {};
struct Slice {
  std::optional<std::int64_t> start, end, step;
};
struct Segment {
  bool descends = false;
  std::vector<std::variant<std::string, std::int64_t, Wildcard, Slice>> selectors{};
};
using Query = std::vector<Segment>;

std::optional<Query> read_query(std::string_view text);

// Of a query with one name, or one index from the start, in each segment.
std::optional<Path> read_path(std::string_view text);

// Maps are visited in key order. Gives up, with none, past `most` nodes.
std::optional<std::vector<const Node*>> evaluate(const Query& query, const Node& root,
                                                 std::size_t most = 100'000);

}  // namespace reference
