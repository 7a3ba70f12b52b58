// The C functions that convert and hash.
#include "bridge.hpp"

using namespace canon;
using namespace canon::capi;

namespace {

constexpr uint32_t kFormFlags = CANON_JCS | CANON_MATRIX | CANON_TUF;
constexpr uint32_t kValueFlags =
    kFormFlags | CANON_ROUND_INTS | CANON_STRICT_JSON | CANON_EXACT_FLOATS;
constexpr uint32_t kTextFlags = kValueFlags | CANON_PRETTY;

// A canon_options in C++'s terms.
class Request {
 public:
  Request(const canon_options* given, uint32_t allowed)
      : Request(given != nullptr ? given->flags : 0, allowed) {
    if (given == nullptr) return;
    options.threads = given->threads;
    if (given->without != nullptr) options.without = given->without->paths;
  }

  CANON_INLINE Request(uint32_t flags, uint32_t allowed, uint32_t implied = 0)
      : flags_((flags & allowed) | implied) {
    const uint32_t form = flags_ & kFormFlags;
    is_valid = (flags & ~allowed) == 0 && (form & (form - 1)) == 0 &&
               (!has(CANON_ROUND_INTS) || has(CANON_JCS)) &&
               !(has(CANON_PRETTY) && has(CANON_TO_BYTES));
    if ((flags | form) == 0) [[likely]]
      return;
    if (has(CANON_JCS)) options.form = Form::jcs;
    if (has(CANON_MATRIX)) options.form = Form::matrix;
    if (has(CANON_TUF)) options.form = Form::tuf;
    if (has(CANON_PRETTY)) options.layout = Layout::pretty;
    if (has(CANON_ROUND_INTS)) options.ints = Ints::rounded;
    if (has(CANON_EXACT_FLOATS)) options.floats = Floats::exact;
    options.strict_json = has(CANON_STRICT_JSON);
  }

  [[nodiscard]] bool has(uint32_t flag) const { return (flags_ & flag) != 0; }

  Options options;
  bool is_valid = false;

 private:
  uint32_t flags_;
};

// Inlined, so that each caller keeps only its own way. A small record takes no longer than this
// does.
CANON_INLINE canon_status convert(canon_context* context, const void* input, size_t size,
                                  const Request& request, canon_bytes* out, canon_error* error) {
  if (any_null(context, out) || is_missing(input, size) || !request.is_valid)
    return bad_argument(error);
  Context& jobs = context->context;
  const Bytes bytes = bytes_of(input, size);
  const bool is_bytes = request.has(CANON_FROM_BYTES);
  if (request.has(CANON_TO_BYTES)) {
    return deliver(is_bytes ? jobs.from_bytes(bytes, request.options)
                            : jobs.from_text(as_chars(bytes), request.options),
                   out, error);
  }
  return deliver(is_bytes ? jobs.to_text(bytes, request.options)
                          : jobs.format_text(as_chars(bytes), request.options),
                 out, error);
}

CANON_INLINE canon_status digest_of(canon_context* context, const void* input, size_t size,
                                    const Request& request, uint8_t* digest, canon_error* error) {
  if (any_null(context, digest) || is_missing(input, size) || !request.is_valid)
    return bad_argument(error);
  const Bytes bytes = bytes_of(input, size);
  return deliver(request.has(CANON_FROM_BYTES)
                     ? context->context.hash(bytes, request.options)
                     : context->context.hash_text(as_chars(bytes), request.options),
                 digest, error);
}

Batch digests_of(canon_context& context, std::span<const canon_bytes> inputs,
                 const Request& request, uint8_t* digests) {
  const std::span out(reinterpret_cast<Digest*>(digests), inputs.size());
  if (request.has(CANON_FROM_BYTES)) {
    context.documents.resize(inputs.size());
    std::ranges::transform(inputs, context.documents.begin(),
                           [](canon_bytes input) { return Bytes(input.data, input.size); });
    return context.context.hash_each(context.documents, out, request.options);
  }
  context.texts.resize(inputs.size());
  std::ranges::transform(inputs, context.texts.begin(),
                         [](canon_bytes input) { return as_chars({input.data, input.size}); });
  return context.context.hash_texts(context.texts, out, request.options);
}

}  // namespace

canon_status canon_check(const void* data, size_t size, canon_error* error) {
  if (is_missing(data, size)) return bad_argument(error);
  return report(check(bytes_of(data, size)).error(), error);
}

canon_status canon_from_text(canon_context* context, const char* text, size_t size, uint32_t flags,
                             canon_bytes* out, canon_error* error) {
  return convert(context, text, size, {flags, kValueFlags, CANON_TO_BYTES}, out, error);
}

canon_status canon_to_text(canon_context* context, const void* data, size_t size, uint32_t flags,
                           canon_bytes* out, canon_error* error) {
  return convert(context, data, size, {flags, kTextFlags, CANON_FROM_BYTES}, out, error);
}

canon_status canon_format(canon_context* context, const char* text, size_t size, uint32_t flags,
                          canon_bytes* out, canon_error* error) {
  return convert(context, text, size, {flags, kTextFlags}, out, error);
}

canon_status canon_convert(canon_context* context, const void* input, size_t size,
                           const canon_options* options, canon_bytes* out, canon_error* error) {
  return convert(context, input, size, {options, kTextFlags | CANON_FROM_BYTES | CANON_TO_BYTES},
                 out, error);
}

canon_status canon_check_form(canon_context* context, const char* text, size_t size,
                              const canon_options* options, canon_error* error) {
  const Request request(options, kTextFlags);
  if (any_null(context) || is_missing(text, size) || !request.is_valid) return bad_argument(error);
  return report(context->context.check_form({text, size}, request.options).error(), error);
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
  return digest_of(context, text, size, {flags, kValueFlags}, digest, error);
}

canon_status canon_hash_jcs(canon_context* context, const void* data, size_t size, uint32_t flags,
                            uint8_t digest[32], canon_error* error) {
  return digest_of(context, data, size, {flags, kValueFlags, CANON_JCS | CANON_FROM_BYTES}, digest,
                   error);
}

canon_status canon_digest(canon_context* context, const void* input, size_t size,
                          const canon_options* options, uint8_t digest[32], canon_error* error) {
  return digest_of(context, input, size, {options, kValueFlags | CANON_FROM_BYTES}, digest, error);
}

canon_status canon_digest_many(canon_context* context, const canon_bytes* inputs, size_t count,
                               const canon_options* options, uint8_t* digests, size_t* done,
                               canon_error* error) {
  if (done != nullptr) *done = 0;
  const Request request(options, kValueFlags | CANON_FROM_BYTES);
  if (any_null(context) || is_missing(inputs, count) || is_missing(digests, count) ||
      !request.is_valid || std::any_of(inputs, inputs + count, [](canon_bytes input) {
        return is_missing(input.data, input.size);
      })) {
    return bad_argument(error);
  }
  const auto job = [&] {
    const Batch batch = digests_of(*context, {inputs, count}, request, digests);
    if (done != nullptr) *done = batch.done;
    return report(batch.error, error);
  };
  return catching(job, error);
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
