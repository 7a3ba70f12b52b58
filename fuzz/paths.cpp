// The target for paths.
#include "checks.hpp"
#include "jsonpath.hpp"
#include "targets.hpp"

namespace canon::fuzz {

using reference::Node;
using reference::Type;

namespace {

bool are_the_same(std::span<const View> found, std::span<const Node* const> expected) {
  return std::ranges::equal(found, expected, [](View value, const Node* node) {
    return as_chars(value.bytes()) == reference::encode(*node);
  });
}

// As a binding leaves out parts of its own objects.
void find_named(const Node& node, std::size_t depth, PathMatcher& matcher,
                std::set<const Node*>& named) {
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const PathMatcher::Match match = node.type == Type::map
                                         ? matcher.key(depth, node.keys[i])
                                         : matcher.index(depth, i, node.children.size());
    if (match == PathMatcher::Match::named) named.insert(&node.children[i]);
    if (match == PathMatcher::Match::inside)
      find_named(node.children[i], depth + 1, matcher, named);
  }
}

void check_leaving_out(const Node& root, std::string_view text, Bytes bytes, const Paths& paths,
                       const std::set<const Node*>& dropped) {
  const std::string rest = reference::encode(reference::without(root, dropped));
  const Digest digest = Hasher().add(rest).digest();
  with_each_kernel([&] {
    Context& context = used_context();
    require(holds(context.without(bytes, paths), rest) &&
                holds(context.without(*view(bytes), paths), rest),
            "leaving paths out of bytes gives the reference's bytes");
    require(holds(context.from_text(text, {.without = paths}), rest) &&
                *context.hash_text(text, {.without = paths}) == digest,
            "leaving paths out of text gives the reference's bytes");
  });
  PathMatcher matcher(paths);
  std::set<const Node*> named;
  find_named(root, 0, matcher, named);
  require(reference::encode(reference::without(root, named)) == rest,
          "a matcher names what is left out");
}

}  // namespace

void check_paths(const Node& root, std::string_view text, std::span<const Buffer> paths) {
  const Buffer bytes = exact(reference::encode(root));
  std::vector<std::string_view> spellings;
  std::vector<const Node*> all;
  for (const Buffer& path : paths) {
    const std::optional<reference::Query> query = reference::read_query(as_chars(path));
    const Result<void> verdict = check_path(as_chars(path));
    require(query.has_value() == verdict.has_value(), "a path is read as the reference reads it");
    if (!query) {
      require(view(bytes).at_path(as_chars(path)).error() == verdict.error(),
              "a lookup refuses a bad path");
      check_explanation(verdict.error(), path);
      continue;
    }
    const auto expected = reference::evaluate(*query, root, 4'000'000 / bytes.size());
    if (!expected) continue;
    with_each_kernel([&] {
      const Lookup first = view(bytes).at_path(as_chars(path));
      require(expected->empty() ? !first : holds(first, reference::encode(*expected->front())),
              "a lookup gives the reference's first match");
    });
    if (query->empty()) continue;
    spellings.push_back(as_chars(path));
    all.append_range(*expected);
  }
  const Paths compiled(spellings);
  with_each_kernel([&] {
    require(are_the_same(*used_context().select(bytes, compiled), all),
            "paths match as in the reference, and in its order");
  });
  check_leaving_out(root, text, bytes, compiled, {all.begin(), all.end()});
}

void paths(Bytes input) {
  std::vector<Buffer> lines(1);
  for (const std::uint8_t byte : input)
    byte == '\n' ? void(lines.emplace_back()) : lines.back().push_back(byte);
  for (Buffer& line : lines) line.shrink_to_fit();
  const std::optional<reference::Json> json = reference::read_json(as_chars(lines[0]));
  const bool is_value = json && is_canon_value(*json);
  check_paths(is_value ? json->root : Node{}, is_value ? as_chars(lines[0]) : "null",
              std::span(lines).subspan(1));
}

}  // namespace canon::fuzz
