/* libcanon's C API: BXM Canon, the encoding in which every value has exactly one encoding.
 *
 * These conventions hold for every function:
 * - Arguments are borrowed for the call. (NULL, 0) is an empty input. Inputs need no padding and
 *   no NUL, and nothing past their end is read.
 * - The result is a status. Outputs are written only on success, and `error`, which may be NULL,
 *   only on failure. Any other NULL pointer, or a flag that the function does not list, gives
 *   CANON_BAD_ARGUMENT. Running out of memory is a status too, and leaves the context usable.
 * - What a context hands out is valid until its next call, and may be the input of that call and,
 *   if that fails, of canon_explain. Text that it hands out has a NUL after its `size` bytes.
 * - A context or writer serves one thread at a time. All else may be called from any thread.
 * - Each _new returns NULL when out of memory, and each _free accepts NULL. */
#ifndef CANON_CANON_H
#define CANON_CANON_H

#include <canon/export.h>
#include <canon/status.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, such as "1.0.0". */
CANON_API const char* canon_version(void);

/* ---- Statuses -------------------------------------------------------------------------------- */

/* CANON_OK, which is 0, CANON_OVERLONG_VARINT and the rest of <canon/status.h>. */
typedef int32_t canon_status;
#define CANON_ENUMERATOR(number, c_name, cpp_name, name, meaning) CANON_##c_name = (number),
enum { CANON_STATUSES(CANON_ENUMERATOR) };
#undef CANON_ENUMERATOR

typedef struct {
  canon_status status;
  size_t offset; /* in bytes, into the input that was refused */
} canon_error;

/* A static string such as "overlong-varint"; "unknown" for a number that is no status. */
CANON_API const char* canon_status_name(canon_status status);

/* ---- Contexts -------------------------------------------------------------------------------- */

/* Borrowed memory. */
typedef struct {
  const uint8_t* data;
  size_t size;
} canon_bytes;

/* Reusable scratch memory. Once it has done a conversion or hash, the same again allocates
 * nothing. */
typedef struct canon_context canon_context;

CANON_API canon_context* canon_context_new(void);
CANON_API void canon_context_free(canon_context* context);

/* Gives back the memory that earlier calls made the context keep. */
CANON_API void canon_context_trim(canon_context* context);

/* ---- Explanations ---------------------------------------------------------------------------- */

typedef struct {
  const char* message; /* "text at byte 5: trailing comma before ']' (at $.items)" */
  const char* cause;   /* "trailing comma before ']'" */
  const char* path;    /* "$.items"; empty where the fault has no place in a value */
  size_t line;         /* from 1; 0 unless the input is text */
  size_t column;       /* from 1, in characters; 0 unless the input is text */
} canon_explanation;

/* Works out why `input`, text or bytes, was refused with `error`. For CANON_BAD_PATH the input is
 * the path. The strings are UTF-8 and free of control characters. */
CANON_API canon_status canon_explain(canon_context* context, canon_error error, const void* input,
                                     size_t size, canon_explanation* out);

/* What a refused input seems to be, or to need, so that a program can advise its own options. */
typedef int32_t canon_hint;
enum {
  CANON_HINT_NONE,
  CANON_HINT_JSON_LINES,     /* several values, where one was expected */
  CANON_HINT_LONE_CR,        /* the same, with only a carriage return between them */
  CANON_HINT_TEXT_NOT_BYTES, /* text, where bytes were expected */
  CANON_HINT_BYTES_NOT_TEXT, /* the other way round */
  CANON_HINT_COMPRESSED,     /* gzip or zstd */
  CANON_HINT_ROUND_INTS      /* CANON_ROUND_INTS would accept the number */
};
CANON_API canon_status canon_explain_hint(canon_error error, const void* input, size_t size,
                                          canon_hint* out);

/* ---- Checking and converting ----------------------------------------------------------------- */

enum {
  /* The form: at most one. Text is then read by its rules for numbers, what it cannot hold is
   * refused, and a hash is the SHA-256 of its text. With none, the hash is of the Canon bytes. */
  CANON_JCS = 2,    /* RFC 8785 */
  CANON_MATRIX = 8, /* the Matrix specification's canonical JSON */
  CANON_TUF = 16,   /* OLPC Canonical JSON, as TUF and in-toto use it */

  CANON_PRETTY = 1,        /* indented text; not with a form */
  CANON_ROUND_INTS = 4,    /* with CANON_JCS: round an integer that it would otherwise refuse */
  CANON_STRICT_JSON = 32,  /* refuse bytes values, h"..." in text */
  CANON_EXACT_FLOATS = 64, /* refuse a decimal with digits that a double cannot hold */

  /* Only in canon_options. */
  CANON_FROM_BYTES = 128, /* the input is Canon bytes, which are checked, and not text */
  CANON_TO_BYTES = 256    /* so is the output */
};

/* Accepts exactly one canonical value. Allocates nothing. */
CANON_API canon_status canon_check(const void* data, size_t size, canon_error* error);

/* Text to bytes; bytes, which it checks, to text; and text to text. */
CANON_API canon_status canon_from_text(canon_context* context, const char* text, size_t size,
                                       uint32_t flags, canon_bytes* out, canon_error* error);
CANON_API canon_status canon_to_text(canon_context* context, const void* data, size_t size,
                                     uint32_t flags, canon_bytes* out, canon_error* error);
CANON_API canon_status canon_format(canon_context* context, const char* text, size_t size,
                                    uint32_t flags, canon_bytes* out, canon_error* error);

/* Compiled paths: see "Paths" below. */
typedef struct canon_paths canon_paths;

/* All zero, like a NULL pointer to it, asks for nothing. */
typedef struct {
  uint32_t flags;
  uint32_t threads;           /* the most that the Canon hash of one large text may use */
  const canon_paths* without; /* what these match is left out; may be NULL */
} canon_options;

/* Any of the conversions above, or bytes to bytes, with options. */
CANON_API canon_status canon_convert(canon_context* context, const void* input, size_t size,
                                     const canon_options* options, canon_bytes* out,
                                     canon_error* error);

/* Accepts a text that canon_convert would give back byte for byte. For other good text it gives
 * CANON_TEXT_NOT_IN_FORM, at the first byte that differs. */
CANON_API canon_status canon_check_form(canon_context* context, const char* text, size_t size,
                                        const canon_options* options, canon_error* error);

/* Takes the next record off the front of `rest`, which holds JSON Lines. Blank lines are skipped,
 * and the record has no byte-order mark or line end. CANON_NOT_FOUND when none is left. */
CANON_API canon_status canon_next_line(canon_bytes* rest, canon_bytes* record);

/* ---- Hashing --------------------------------------------------------------------------------- */

/* The Canon hash of bytes, which it checks. Allocates nothing. */
CANON_API canon_status canon_hash(const void* data, size_t size, uint8_t digest[32],
                                  canon_error* error);

/* The hash of the value that the text spells. */
CANON_API canon_status canon_hash_text(canon_context* context, const char* text, size_t size,
                                       uint32_t flags, uint8_t digest[32], canon_error* error);

/* The hash of bytes, which it checks, with CANON_JCS implied. */
CANON_API canon_status canon_hash_jcs(canon_context* context, const void* data, size_t size,
                                      uint32_t flags, uint8_t digest[32], canon_error* error);

/* Any of the hashes above, with options. */
CANON_API canon_status canon_digest(canon_context* context, const void* input, size_t size,
                                    const canon_options* options, uint8_t digest[32],
                                    canon_error* error);

/* The same for each of `count` inputs, at less cost than one by one: 32 bytes each, back to back.
 * It stops at the first that is refused. `done`, which may be NULL, gets the number hashed, on
 * failure too. */
CANON_API canon_status canon_digest_many(canon_context* context, const canon_bytes* inputs,
                                         size_t count, const canon_options* options,
                                         uint8_t* digests, size_t* done, canon_error* error);

/* The XXH3-128 of bytes, which it checks, most significant byte first. It is for tables, not for
 * signatures: collisions can be made on purpose. Allocates nothing. */
CANON_API canon_status canon_fingerprint(const void* data, size_t size, uint8_t fingerprint[16],
                                         canon_error* error);

/* Writes 2 * size lowercase hex digits and a NUL. */
CANON_API canon_status canon_hex(const void* data, size_t size, char* hex);

/* ---- Reading --------------------------------------------------------------------------------- */
/* Nothing in this part allocates or copies. */

typedef int32_t canon_kind;
enum {
  CANON_NULL,
  CANON_BOOL,
  CANON_INT,
  CANON_FLOAT,
  CANON_BYTES,
  CANON_STRING,
  CANON_ARRAY,
  CANON_MAP
};

/* The most arrays and maps that are open at once, in any document. */
enum { CANON_MAX_DEPTH = 512 };

/* One value inside checked bytes, which must stay alive and unchanged. Only the library makes
 * views; copy and read them freely. `data` and `size` are a document in their own right. */
typedef struct {
  const uint8_t* data;
  size_t size;
  size_t offset; /* of `data`, in the bytes that were checked */
} canon_view;

/* Checks a document and gives a view of it. */
CANON_API canon_status canon_view_of(const void* data, size_t size, canon_view* out,
                                     canon_error* error);

/* The same for the first of several documents put back to back; the next starts `out->size` bytes
 * on. After CANON_UNEXPECTED_END or CANON_LENGTH_TOO_LARGE, more input may complete the value. */
CANON_API canon_status canon_view_front(const void* data, size_t size, canon_view* out,
                                        canon_error* error);

/* Typed access: CANON_WRONG_TYPE for a value of another kind. An int is not a float. A string may
 * hold NULs and has none after it. The count is that of an array or a map. */
CANON_API canon_status canon_view_kind(const canon_view* view, canon_kind* out);
CANON_API canon_status canon_view_bool(const canon_view* view, int* out);
CANON_API canon_status canon_view_int(const canon_view* view, int64_t* out);
CANON_API canon_status canon_view_float(const canon_view* view, double* out);
CANON_API canon_status canon_view_bytes(const canon_view* view, canon_bytes* out);
CANON_API canon_status canon_view_string(const canon_view* view, canon_bytes* out);
CANON_API canon_status canon_view_count(const canon_view* view, size_t* out);

/* Lookup: CANON_NOT_FOUND, CANON_WRONG_TYPE or CANON_BAD_PATH. Each steps over what lies before
 * the value, so use an iterator to see them all. Of a path that can match several values,
 * canon_view_path gives the first, and only then does it allocate. */
CANON_API canon_status canon_view_key(const canon_view* map, const char* key, size_t size,
                                      canon_view* out);
CANON_API canon_status canon_view_index(const canon_view* array, size_t index, canon_view* out);
CANON_API canon_status canon_view_path(const canon_view* view, const char* path, canon_view* out,
                                       canon_error* error);

typedef struct {
  size_t opaque[12];
} canon_iterator;

/* Starts on the items of an array or the entries of a map. */
CANON_API canon_status canon_view_iterate(const canon_view* view, canon_iterator* out);

/* CANON_NOT_FOUND after the last. `key` may be NULL, and is empty for an array. */
CANON_API canon_status canon_iterator_next(canon_iterator* iterator, canon_bytes* key,
                                           canon_view* value);

/* What a token is: a value or the start of one, a map's key, or the end of an array or map. */
enum { CANON_TOKEN_VALUE, CANON_TOKEN_KEY, CANON_TOKEN_END };

typedef struct {
  int32_t role;
  canon_kind kind;     /* CANON_STRING for a key; for an end, what it ends */
  size_t offset;       /* of the token's first byte; an end has no bytes */
  size_t size;         /* of bytes, a string or a key; the count where an array or map starts */
  const uint8_t* data; /* of bytes, a string or a key */
  int64_t integer;     /* an int; 0 or 1 for a bool */
  double floating;
} canon_token;

/* Checks a document and shows `visitor` its tokens, in one pass: the fastest way to build another
 * language's objects. Tokens before a fault are seen before it is reported. A visitor that returns
 * nonzero ends the call with CANON_STOPPED. */
CANON_API canon_status canon_visit(const void* data, size_t size,
                                   int (*visitor)(void* user, const canon_token* token), void* user,
                                   canon_error* error);

/* ---- Paths ----------------------------------------------------------------------------------- */
/* As in RFC 9535 (JSONPath), less its filters: $.items[0]["any key"], $.items[-1], $.items[1:5:2],
 * $.items[*].id, $..id. Where several are given, the offset of CANON_BAD_PATH is the index of the
 * path. */

/* Accepts a well-formed path. For a refusal, canon_explain says what to write. */
CANON_API canon_status canon_check_path(const char* path, size_t size, canon_error* error);

/* Compiles any number of paths, so that a document is matched against them all in one pass. The
 * set never changes, and any number of threads may use it. */
CANON_API canon_status canon_paths_compile(const char* const* paths, size_t count,
                                           canon_paths** out, canon_error* error);
CANON_API void canon_paths_free(canon_paths* paths);

/* What the paths match in a document, which it checks: for each path in turn, in the RFC's order.
 * The array belongs to the context, and its views point into `data`. */
CANON_API canon_status canon_select(canon_context* context, const void* data, size_t size,
                                    const canon_paths* paths, const canon_view** matches,
                                    size_t* count, canon_error* error);

/* The document less what the paths match. A path that matches nothing is ignored, indexes count in
 * the original, and "$" alone is CANON_BAD_PATH. */
CANON_API canon_status canon_without(canon_context* context, const void* data, size_t size,
                                     const char* const* paths, size_t path_count, canon_bytes* out,
                                     canon_error* error);

/* Follows paths through another language's objects, so that what they name need never be looked
 * at. Ask about each child of the root, at depth 0, and after CANON_MATCH_INSIDE about that child's
 * children, one deeper. It serves any number of trees in turn, and one thread at a time. */
typedef struct canon_matcher canon_matcher;

typedef int32_t canon_match;
enum {
  CANON_MATCH_NONE,   /* no path names the child or anything in it */
  CANON_MATCH_INSIDE, /* a path may name something in it */
  CANON_MATCH_NAMED
};

/* The matcher does not need `paths` afterwards. "$" alone is CANON_BAD_PATH. */
CANON_API canon_status canon_matcher_start(const canon_paths* paths, canon_matcher** out,
                                           canon_error* error);
CANON_API void canon_matcher_free(canon_matcher* matcher);
CANON_API canon_status canon_matcher_key(canon_matcher* matcher, size_t depth, const char* key,
                                         size_t size, canon_match* out);
CANON_API canon_status canon_matcher_index(canon_matcher* matcher, size_t depth, size_t index,
                                           size_t count, canon_match* out);

/* ---- Comparing ------------------------------------------------------------------------------- */
/* Two values are equal exactly when their bytes are, so memcmp tests equality. */

typedef struct {
  const char* path;  /* "$.n" */
  const char* line;  /* "~ $.n 3 -> 4" */
  canon_view before; /* all zero if the value was added */
  canon_view after;  /* all zero if the value was removed */
} canon_change;

/* What turns `a` into `b`. Arrays compare by index. In a map the keys of `a` come first, then the
 * added ones. The changes belong to the context, and their views point into `a` and `b`. */
CANON_API canon_status canon_diff(canon_context* context, const canon_view* a, const canon_view* b,
                                  const canon_change** changes, size_t* count);

/* ---- Writing --------------------------------------------------------------------------------- */

/* Builds one document from calls. Keys may come in any order. The first failure sticks: that call
 * and all later ones return it and do nothing, so checking canon_writer_finish is enough. A
 * repeated key is found when its map ends. */
typedef struct canon_writer canon_writer;

CANON_API canon_writer* canon_writer_new(void);
CANON_API void canon_writer_free(canon_writer* writer);

/* Forgets the document and any failure, and keeps the memory for the next one. */
CANON_API void canon_writer_reset(canon_writer* writer);

CANON_API canon_status canon_write_null(canon_writer* writer);
CANON_API canon_status canon_write_bool(canon_writer* writer, int value);
CANON_API canon_status canon_write_int(canon_writer* writer, int64_t value);
CANON_API canon_status canon_write_uint(canon_writer* writer, uint64_t value); /* to INT64_MAX */
CANON_API canon_status canon_write_float(canon_writer* writer, double value);
CANON_API canon_status canon_write_bytes(canon_writer* writer, const void* data, size_t size);
CANON_API canon_status canon_write_string(canon_writer* writer, const char* text, size_t size);
CANON_API canon_status canon_write_view(canon_writer* writer, const canon_view* view);
CANON_API canon_status canon_write_begin_array(canon_writer* writer);
CANON_API canon_status canon_write_end_array(canon_writer* writer);
CANON_API canon_status canon_write_begin_map(canon_writer* writer);
CANON_API canon_status canon_write_key(canon_writer* writer, const char* key, size_t size);
CANON_API canon_status canon_write_end_map(canon_writer* writer);

/* Fails the writer for a reason of the caller's own, such as a type that has no Canon form, so that
 * canon_writer_explain gives the place. A number that is no failure counts as CANON_BAD_ARGUMENT.
 */
CANON_API canon_status canon_writer_fail(canon_writer* writer, canon_status status);

/* The finished document, valid until the writer is reset or freed; or only its Canon hash. */
CANON_API canon_status canon_writer_finish(canon_writer* writer, canon_bytes* out);
CANON_API canon_status canon_writer_hash(canon_writer* writer, uint8_t digest[32]);

/* The writer's failure and the path at which it happened, valid until the writer's next call. */
CANON_API canon_status canon_writer_explain(canon_writer* writer, canon_explanation* out);

#ifdef __cplusplus
}
#endif

#endif
