// The C functions on paths.
#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

struct canon_matcher {
  PathMatcher matcher;
};

static_assert(CANON_MATCH_NONE == static_cast<int>(PathMatcher::Match::none) &&
              CANON_MATCH_INSIDE == static_cast<int>(PathMatcher::Match::inside) &&
              CANON_MATCH_NAMED == static_cast<int>(PathMatcher::Match::named));

namespace {

bool is_any_missing(const char* const* paths, size_t count) {
  return is_missing(paths, count) || std::count(paths, paths + count, nullptr) != 0;
}

template <class Step>
canon_status deliver_match(Step step, canon_match* out) {
  return catching([&]() -> canon_status {
    *out = static_cast<canon_match>(step());
    return CANON_OK;
  });
}

}  // namespace

canon_status canon_check_path(const char* path, size_t size, canon_error* error) {
  if (is_missing(path, size)) return bad_argument(error);
  return report(check_path({path, size}).error(), error);
}

canon_status canon_paths_compile(const char* const* paths, size_t count, canon_paths** out,
                                 canon_error* error) {
  if (any_null(out) || is_any_missing(paths, count)) return bad_argument(error);
  const auto job = [&] {
    const Paths compiled(std::span(paths, count));
    if (compiled.error().status == Status::ok) *out = new canon_paths{compiled};
    return report(compiled.error(), error);
  };
  return catching(job, error);
}

void canon_paths_free(canon_paths* paths) { delete paths; }

canon_status canon_select(canon_context* context, const void* data, size_t size,
                          const canon_paths* paths, const canon_view** matches, size_t* count,
                          canon_error* error) {
  if (any_null(context, paths, matches, count) || is_missing(data, size))
    return bad_argument(error);
  const auto found = context->context.select(bytes_of(data, size), paths->paths);
  if (!found) return report(found.error(), error);
  *matches = reinterpret_cast<const canon_view*>(found->data());
  *count = found->size();
  return CANON_OK;
}

canon_status canon_without(canon_context* context, const void* data, size_t size,
                           const char* const* paths, size_t path_count, canon_bytes* out,
                           canon_error* error) {
  if (any_null(context, out) || is_missing(data, size) || is_any_missing(paths, path_count))
    return bad_argument(error);
  const auto job = [&] {
    const std::span given(paths, path_count);
    if (!std::ranges::equal(given, context->path_texts) ||
        context->paths.error().status != Status::ok) {
      std::vector<std::string> texts(given.begin(), given.end());
      context->paths = Paths(texts);
      context->path_texts = std::move(texts);
    }
    return deliver(context->context.without(bytes_of(data, size), context->paths), out, error);
  };
  return catching(job, error);
}

canon_status canon_matcher_start(const canon_paths* paths, canon_matcher** out,
                                 canon_error* error) {
  if (any_null(paths, out)) return bad_argument(error);
  const auto job = [&] {
    const Error refusal = PathMatcher::refusal(paths->paths);
    if (refusal.status == Status::ok) *out = new canon_matcher{PathMatcher(paths->paths)};
    return report(refusal, error);
  };
  return catching(job, error);
}

void canon_matcher_free(canon_matcher* matcher) { delete matcher; }

canon_status canon_matcher_key(canon_matcher* matcher, size_t depth, const char* key, size_t size,
                               canon_match* out) {
  if (any_null(matcher, out) || is_missing(key, size)) return bad_argument();
  return deliver_match([&] { return matcher->matcher.key(depth, {key, size}); }, out);
}

canon_status canon_matcher_index(canon_matcher* matcher, size_t depth, size_t index, size_t count,
                                 canon_match* out) {
  if (any_null(matcher, out)) return bad_argument();
  return deliver_match([&] { return matcher->matcher.index(depth, index, count); }, out);
}
