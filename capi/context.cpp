// The C functions that convert, hash, compare and explain.
#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

namespace {

constexpr uint32_t kJcsFlags = CANON_JCS | CANON_ROUND_INTS;

bool is_jcs(uint32_t flags) { return flags == CANON_JCS || flags == kJcsFlags; }
bool is_text_form(uint32_t flags) { return flags == 0 || flags == CANON_PRETTY || is_jcs(flags); }
Ints ints_of(uint32_t flags) {
  return (flags & CANON_ROUND_INTS) != 0 ? Ints::rounded : Ints::exact;
}
Layout layout_of(uint32_t flags) { return flags == CANON_PRETTY ? Layout::pretty : Layout::normal; }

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
    context->explanation =
        explain(Error{static_cast<Status>(error.status), error.offset}, bytes_of(input, size));
    return deliver(context->explanation, context->message, out);
  });
}

canon_status canon_check(const void* data, size_t size, canon_error* error) {
  if (is_missing(data, size)) return bad_argument(error);
  return report(check(bytes_of(data, size)).error(), error);
}

canon_status canon_from_text(canon_context* context, const char* text, size_t size, uint32_t flags,
                             canon_bytes* out, canon_error* error) {
  if (any_null(context, out) || is_missing(text, size) || flags != 0) return bad_argument(error);
  return deliver(context->context.from_text({text, size}), out, error);
}

canon_status canon_to_text(canon_context* context, const void* data, size_t size, uint32_t flags,
                           canon_bytes* out, canon_error* error) {
  if (any_null(context, out) || is_missing(data, size) || !is_text_form(flags))
    return bad_argument(error);
  const Bytes bytes = bytes_of(data, size);
  return deliver(is_jcs(flags) ? context->context.jcs(bytes, ints_of(flags))
                               : context->context.to_text(bytes, layout_of(flags)),
                 out, error);
}

canon_status canon_format(canon_context* context, const char* text, size_t size, uint32_t flags,
                          canon_bytes* out, canon_error* error) {
  if (any_null(context, out) || is_missing(text, size) || !is_text_form(flags))
    return bad_argument(error);
  return deliver(is_jcs(flags) ? context->context.jcs_text({text, size}, ints_of(flags))
                               : context->context.format_text({text, size}, layout_of(flags)),
                 out, error);
}

canon_status canon_without(canon_context* context, const void* data, size_t size,
                           const char* const* paths, size_t path_count, canon_bytes* out,
                           canon_error* error) {
  if (any_null(context, out) || is_missing(data, size) || is_missing(paths, path_count) ||
      std::count(paths, paths + path_count, nullptr) != 0) {
    return bad_argument(error);
  }
  const Lookup value = view(bytes_of(data, size));
  if (!value) return report(value.error(), error);
  const auto job = [&] {
    context->paths.assign(paths, paths + path_count);
    return deliver(context->context.without(*value, context->paths), out, error);
  };
  return catching(job, error);
}

canon_status canon_next_line(canon_bytes* rest, canon_bytes* record) {
  if (any_null(rest, record) || is_missing(rest->data, rest->size)) return bad_argument();
  std::string_view text = as_chars({rest->data, rest->size});
  const std::optional<std::string_view> line = next_line(text);
  if (!line) return CANON_NOT_FOUND;
  store(text, rest);
  store(*line, record);
  return CANON_OK;
}

canon_status canon_hash(const void* data, size_t size, uint8_t digest[32], canon_error* error) {
  if (any_null(digest) || is_missing(data, size)) return bad_argument(error);
  return deliver(hash(bytes_of(data, size)), digest, error);
}

canon_status canon_hash_text(canon_context* context, const char* text, size_t size, uint32_t flags,
                             uint8_t digest[32], canon_error* error) {
  if (any_null(context, digest) || is_missing(text, size) || (flags != 0 && !is_jcs(flags))) {
    return bad_argument(error);
  }
  return deliver(flags == 0 ? context->context.hash_text({text, size})
                            : context->context.hash_jcs_text({text, size}, ints_of(flags)),
                 digest, error);
}

canon_status canon_hash_jcs(canon_context* context, const void* data, size_t size, uint32_t flags,
                            uint8_t digest[32], canon_error* error) {
  if (any_null(context, digest) || is_missing(data, size) || (flags & ~kJcsFlags) != 0)
    return bad_argument(error);
  return deliver(context->context.hash_jcs(bytes_of(data, size), ints_of(flags)), digest, error);
}

canon_status canon_fingerprint(const void* data, size_t size, uint8_t fingerprint[16],
                               canon_error* error) {
  if (any_null(fingerprint) || is_missing(data, size)) return bad_argument(error);
  return deliver(canon::fingerprint(bytes_of(data, size)), fingerprint, error);
}

canon_status canon_hex(const void* data, size_t size, char* hex) {
  if (any_null(hex) || is_missing(data, size)) return bad_argument();
  *write_hex(bytes_of(data, size), hex) = '\0';
  return CANON_OK;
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
