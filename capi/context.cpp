// The C functions that make contexts, explain and compare.
#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

namespace {

Error error_of(canon_error error) { return {static_cast<Status>(error.status), error.offset}; }

canon_view view_or_zeros(const std::optional<View>& value) {
  return value ? std::bit_cast<canon_view>(*value) : canon_view{};
}

}  // namespace

const char* canon_version(void) { return version(); }

const char* canon_status_name(canon_status status) { return name(static_cast<Status>(status)); }

canon_context* canon_context_new(void) { return new (std::nothrow) canon_context; }

void canon_context_free(canon_context* context) { delete context; }

void canon_context_trim(canon_context* context) {
  if (context == nullptr) return;
  canon_context empty;
  std::swap(*context, empty);
}

canon_status canon_explain(canon_context* context, canon_error error, const void* input,
                           size_t size, canon_explanation* out) {
  if (any_null(context, out) || is_missing(input, size)) return bad_argument();
  return catching([&] {
    context->explanation = explain(error_of(error), bytes_of(input, size));
    return deliver(context->explanation, context->message, out);
  });
}

canon_status canon_explain_hint(canon_error error, const void* input, size_t size,
                                canon_hint* out) {
  static_assert(CANON_HINT_ROUND_INTS == static_cast<int>(Hint::round_ints));
  if (any_null(out) || is_missing(input, size)) return bad_argument();
  return catching([&]() -> canon_status {
    *out = static_cast<canon_hint>(explain(error_of(error), bytes_of(input, size)).hint);
    return CANON_OK;
  });
}

canon_status canon_diff(canon_context* context, const canon_view* a, const canon_view* b,
                        const canon_change** changes, size_t* count) {
  if (any_null(context, changes, count) || is_missing(a) || is_missing(b)) return bad_argument();
  const auto found = diff(view_of(a), view_of(b));
  if (!found) return report(found.error());
  return catching([&]() -> canon_status {
    std::vector<std::string>& texts = context->change_texts;
    texts.clear();
    texts.reserve(2 * found->size());  // so that no string moves
    context->changes.clear();
    for (const Change& change : *found) {
      context->changes.push_back({texts.emplace_back(change.path).c_str(),
                                  texts.emplace_back(change.line()).c_str(),
                                  view_or_zeros(change.before), view_or_zeros(change.after)});
    }
    *changes = context->changes.data();
    *count = context->changes.size();
    return CANON_OK;
  });
}
