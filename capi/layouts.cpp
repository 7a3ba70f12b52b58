// The layouts that programs are compiled against. A change to one needs a new SONAME.
#include <canon/canon.h>

#include <canon/hash.hpp>

namespace {

constexpr size_t kWord = sizeof(size_t);

#define CANON_PIN(type, member, offset) static_assert(offsetof(type, member) == (offset))

CANON_PIN(canon_error, status, 0);
CANON_PIN(canon_error, offset, kWord);
static_assert(sizeof(canon_error) == 2 * kWord && sizeof(canon_status) == 4);

CANON_PIN(canon_bytes, data, 0);
CANON_PIN(canon_bytes, size, kWord);
static_assert(sizeof(canon_bytes) == 2 * kWord);

CANON_PIN(canon_explanation, message, 0);
CANON_PIN(canon_explanation, cause, kWord);
CANON_PIN(canon_explanation, path, 2 * kWord);
CANON_PIN(canon_explanation, line, 3 * kWord);
CANON_PIN(canon_explanation, column, 4 * kWord);
static_assert(sizeof(canon_explanation) == 5 * kWord);

CANON_PIN(canon_options, flags, 0);
CANON_PIN(canon_options, threads, 4);
CANON_PIN(canon_options, without, 8);
static_assert(sizeof(canon_options) == 8 + kWord);

CANON_PIN(canon_view, data, 0);
CANON_PIN(canon_view, size, kWord);
CANON_PIN(canon_view, offset, 2 * kWord);
static_assert(sizeof(canon_view) == 3 * kWord && sizeof(canon::View) == sizeof(canon_view));

static_assert(sizeof(canon_iterator) == 12 * kWord);

constexpr size_t kTokenNumbers = (8 + 3 * kWord + alignof(canon_token) - 1) & -alignof(canon_token);
CANON_PIN(canon_token, role, 0);
CANON_PIN(canon_token, kind, 4);
CANON_PIN(canon_token, offset, 8);
CANON_PIN(canon_token, size, 8 + kWord);
CANON_PIN(canon_token, data, 8 + 2 * kWord);
CANON_PIN(canon_token, integer, kTokenNumbers);
CANON_PIN(canon_token, floating, kTokenNumbers + 8);
static_assert(sizeof(canon_token) == kTokenNumbers + 16);

CANON_PIN(canon_change, path, 0);
CANON_PIN(canon_change, line, kWord);
CANON_PIN(canon_change, before, 2 * kWord);
CANON_PIN(canon_change, after, 5 * kWord);
static_assert(sizeof(canon_change) == 8 * kWord);

static_assert(sizeof(canon::Digest) == 32 && alignof(canon::Digest) == 1);

#undef CANON_PIN

}  // namespace
