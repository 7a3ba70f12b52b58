#include "text/explain_path.hpp"

#include <canon/paths.hpp>

#include "text/escape.hpp"
#include "text/path.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// The path with the key that holds `offset` put in quotes, if that is what it lacks.
std::string with_key_quoted(std::string_view path, std::size_t offset) {
  const std::size_t mark = path.substr(0, offset).find_last_of(".[]'\"");
  if (mark == std::string_view::npos || (path[mark] != '.' && path[mark] != '[')) return {};
  const bool bracketed = path[mark] == '[';
  const std::size_t end = std::min(path.find_first_of(bracketed ? "]" : ".[", offset), path.size());
  const std::string_view key = path.substr(mark + 1, end - mark - 1);
  if (key.empty() || (bracketed && !starts_name(as_bytes(key)[0]))) return {};

  std::string mended(path.substr(0, mark));
  if (!bracketed && mended.ends_with('.')) mended += '.';
  append_quoted_step(mended, as_bytes(key));
  return mended.append(path.substr(std::min(end + (bracketed ? 1 : 0), path.size())));
}

}  // namespace

std::string bad_path_cause(std::string_view path) {
  if (path == "$") return "$ is the whole document, which cannot be left out";
  const Result<void> verdict = check_path(path);
  if (verdict) return meaning(Status::bad_path);
  const std::size_t offset = verdict.error().offset;
  const std::string_view rest = path.substr(offset);

  if (offset == 0) {
    const std::string rooted =
        (path.starts_with('.') || path.starts_with('[') ? "$" : "$.") + std::string(path);
    return "a path starts with $" + (check_path(rooted) ? "; write " + excerpt(rooted) : "");
  }
  if (rest.starts_with('?')) {
    return "filters are not supported; write [*] for every item, and choose among them afterwards";
  }
  if (rest.starts_with('[') && path[offset - 1] == '.') return "write [ with no dot before it";
  if (const std::string mended = with_key_quoted(path, offset); !mended.empty()) {
    const bool is_number =
        is_digit(as_bytes(path)[offset - rest.empty()]) && path[offset - 1] == '.';
    return "this key needs quotes; write " + excerpt(mended) +
           (is_number ? ", or an index in brackets" : "");
  }
  if (rest.empty()) return "the path ends too early";
  if (rest.starts_with('-') || is_digit(as_bytes(rest)[0])) {
    return "an index is an integer below 2^53 in size, with no leading zero";
  }
  return meaning(Status::bad_path);
}

}  // namespace canon::inline CANON_ABI::detail
