/* What only the C API has: its conventions, and its own forms of reading and writing. The cases
 * that it shares with C++ reach it through tests/support/interfaces.hpp. */
#include <math.h> /* first, since NAN and INFINITY are also names in the table of statuses */

#include <bxm_canon.h>
#include <canon/canon.h>
#include <stdio.h>
#include <string.h>

static int failures;
static canon_context* context;
static canon_writer* writer;

static void expect(int holds, const char* what, int line) {
  if (holds) return;
  printf("%s:%d: failed: %s\n", __FILE__, line, what);
  ++failures;
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == CANON_OK)
#define BAD_ARGUMENT(call) EXPECT((call) == CANON_BAD_ARGUMENT)
/* A string literal as the two arguments that the API takes. */
#define SIZED(literal) literal, sizeof(literal) - 1

static int holds(canon_bytes bytes, const char* content, size_t size) {
  return bytes.size == size && memcmp(bytes.data, content, size) == 0;
}

static int spells(canon_bytes bytes, const char* text) {
  canon_bytes out;
  return canon_to_text(context, bytes.data, bytes.size, 0, &out, nullptr) == CANON_OK &&
         strcmp((const char*)out.data, text) == 0;
}

/* The view borrows from the context. */
static canon_view parsed(const char* text) {
  canon_bytes bytes = {};
  canon_view root = {};
  OK(canon_from_text(context, text, strlen(text), 0, &bytes, nullptr));
  OK(canon_view_of(bytes.data, bytes.size, &root, nullptr));
  return root;
}

static void two_spellings_give_one_encoding_and_one_hash(void) {
  const char* const texts[] = {"{\"b\":1,\"a\":2}", "{ \"\\u0061\": 2,\r\n  \"b\": 1 }\n"};
  for (int i = 0; i < 2; ++i) {
    canon_bytes bytes = {};
    uint8_t digest[32] = {};
    char hex[65];
    OK(canon_from_text(context, texts[i], strlen(texts[i]), 0, &bytes, nullptr));
    EXPECT(holds(bytes, SIZED("\10\2\1a\3\4\1b\3\2")));
    OK(canon_hash_text(context, texts[i], strlen(texts[i]), 0, digest, nullptr));
    OK(canon_hex(digest, sizeof digest, hex));
    EXPECT(strcmp(hex, "e70e7c7b89c3a8b38fe00713290413936c9f976266c102b35aa91556dcc5233a") == 0);
  }
}

static void an_overlong_varint_is_refused_with_its_code(void) {
  canon_error error = {};
  EXPECT(canon_check(SIZED("\3\x80\0"), &error) == CANON_OVERLONG_VARINT);
  EXPECT(error.status == CANON_OVERLONG_VARINT && error.offset == 1);
  EXPECT(strcmp(canon_status_name(error.status), "overlong-varint") == 0);
}

static void statuses_keep_their_numbers(void) {
  const char* const bytes[] = {
      "ok",           "unexpected-end", "unknown-tag",       "varint-too-large", "overlong-varint",
      "nan",          "infinity",       "negative-zero",     "too-deep",         "length-too-large",
      "invalid-utf8", "duplicate-key",  "keys-out-of-order", "trailing-bytes",   "jcs-inexact-int",
      "jcs-bytes"};
  const char* const texts[] = {"syntax",        "unexpected-end", "trailing",        "invalid-utf8",
                               "control",       "escape",         "surrogate",       "number",
                               "int-range",     "infinity",       "negative-zero",   "hex",
                               "duplicate-key", "too-deep",       "jcs-inexact-int", "jcs-bytes"};
  const char* const requests[] = {"wrong-type",    "not-found",     "out-of-range",
                                  "unknown-field", "bad-path",      "misuse",
                                  "bad-argument",  "out-of-memory", "stopped"};
  for (int i = 0; i < 16; ++i) {
    EXPECT(strcmp(canon_status_name(i), bytes[i]) == 0 && !CANON_IS_TEXT_STATUS(i));
    EXPECT(strcmp(canon_status_name(32 + i) + strlen("text-"), texts[i]) == 0);
    EXPECT(CANON_IS_TEXT_STATUS(32 + i));
  }
  for (int i = 0; i < 9; ++i) EXPECT(strcmp(canon_status_name(64 + i), requests[i]) == 0);
  EXPECT(strcmp(canon_status_name(-1), "unknown") == 0);
}

static void outputs_are_written_on_success_and_errors_on_failure(void) {
  const uint8_t untouched[32] = {};
  uint8_t digest[32] = {};
  canon_bytes out = {nullptr, 99};
  canon_error error = {77, 88};
  OK(canon_check(SIZED("\0"), &error));
  OK(canon_format(context, SIZED("1"), 0, &(canon_bytes){}, &error));
  EXPECT(error.status == 77 && error.offset == 88);
  EXPECT(canon_from_text(context, SIZED("[-0.0]"), 0, &out, nullptr) == CANON_TEXT_NEGATIVE_ZERO);
  EXPECT(canon_hash_text(context, SIZED("[2e308]"), 0, digest, nullptr) == CANON_TEXT_INFINITY);
  EXPECT(canon_hash(SIZED("\0\0"), digest, nullptr) == CANON_TRAILING_BYTES);
  EXPECT(out.data == nullptr && out.size == 99 && memcmp(digest, untouched, sizeof digest) == 0);
}

static void null_with_no_size_is_an_empty_input(void) {
  canon_bytes out;
  canon_view view;
  canon_explanation why = {};
  canon_error error = {};
  char hex[1] = {'x'};
  EXPECT(canon_check(nullptr, 0, nullptr) == CANON_UNEXPECTED_END);
  EXPECT(canon_view_front(nullptr, 0, &view, nullptr) == CANON_UNEXPECTED_END);
  EXPECT(canon_to_text(context, nullptr, 0, CANON_PRETTY, &out, nullptr) == CANON_UNEXPECTED_END);
  EXPECT(canon_from_text(context, nullptr, 0, 0, &out, &error) == CANON_TEXT_UNEXPECTED_END);
  EXPECT(canon_explain(context, error, nullptr, 0, &why) == CANON_OK && strstr(why.cause, "empty"));
  EXPECT(canon_next_line(&(canon_bytes){}, &out) == CANON_NOT_FOUND);
  EXPECT(canon_hex(nullptr, 0, hex) == CANON_OK && hex[0] == '\0');
  view = parsed("{\"\":1}");
  OK(canon_view_key(&view, nullptr, 0, &view));
}

static void each_function_takes_only_the_flags_that_it_lists(void) {
  for (uint32_t bits = 0; bits < 1024; ++bits) {
    const uint32_t flags = (bits & 511) | (bits & 512) << 22;
    const uint32_t form = flags & (CANON_JCS | CANON_MATRIX | CANON_TUF);
    const int is_pretty = (flags & CANON_PRETTY) != 0;
    const int from_bytes = (flags & CANON_FROM_BYTES) != 0;
    const int to_bytes = (flags & CANON_TO_BYTES) != 0;
    const int agree = bits < 512 && (form & (form - 1)) == 0 &&
                      !(is_pretty && (form || to_bytes)) &&
                      (form == CANON_JCS || (flags & CANON_ROUND_INTS) == 0);
    const int plain = agree && !from_bytes && !to_bytes;
    const canon_options options = {flags, 0, nullptr};
    const char* const input = from_bytes ? "\1" : "1";
    canon_bytes out;
    uint8_t sum[32];
#define TAKES(taken, call) EXPECT((call) == ((taken) ? CANON_OK : CANON_BAD_ARGUMENT))
    TAKES(plain && !is_pretty, canon_from_text(context, SIZED("1"), flags, &out, nullptr));
    TAKES(plain, canon_to_text(context, SIZED("\1"), flags, &out, nullptr));
    TAKES(plain, canon_format(context, SIZED("1"), flags, &out, nullptr));
    TAKES(plain, canon_check_form(context, SIZED("1"), &options, nullptr));
    TAKES(agree, canon_convert(context, input, 1, &options, &out, nullptr));
    TAKES(plain && !is_pretty, canon_hash_text(context, SIZED("1"), flags, sum, nullptr));
    TAKES(agree && !is_pretty && !to_bytes,
          canon_digest(context, input, 1, &options, sum, nullptr));
    TAKES((flags & ~(CANON_JCS | CANON_ROUND_INTS | CANON_STRICT_JSON | CANON_EXACT_FLOATS)) == 0,
          canon_hash_jcs(context, SIZED("\1"), flags, sum, nullptr));
  }
}

static int stop_at_a_key(void* tokens, const canon_token* token) {
  ++*(int*)tokens;
  return token->role == CANON_TOKEN_KEY;
}

static void a_missing_pointer_is_a_bad_argument(void) {
  const canon_view view = parsed("[1]");
  const canon_view zeros = {};
  const char* const no_path[] = {nullptr};
  canon_error error = {};
  canon_bytes out = {};
  canon_view found;
  canon_iterator iterator;
  canon_explanation why;
  const canon_change* changes;
  uint8_t sum[32];
  size_t count;

  BAD_ARGUMENT(canon_check(nullptr, 1, &error));
  EXPECT(error.status == CANON_BAD_ARGUMENT);
  /* Each of the three pointers of a conversion in turn. */
  for (int i = 0; i < 3; ++i) {
    canon_context* const with = i == 0 ? nullptr : context;
    const char* const from = i == 1 ? nullptr : "1";
    BAD_ARGUMENT(canon_from_text(with, from, 1, 0, i == 2 ? nullptr : &out, nullptr));
    BAD_ARGUMENT(canon_to_text(with, from, 1, 0, i == 2 ? nullptr : &out, nullptr));
    BAD_ARGUMENT(canon_format(with, from, 1, 0, i == 2 ? nullptr : &out, nullptr));
    BAD_ARGUMENT(canon_without(with, from, 1, nullptr, 0, i == 2 ? nullptr : &out, nullptr));
    BAD_ARGUMENT(canon_hash_text(with, from, 1, 0, i == 2 ? nullptr : sum, nullptr));
    BAD_ARGUMENT(canon_hash_jcs(with, from, 1, 0, i == 2 ? nullptr : sum, nullptr));
    BAD_ARGUMENT(canon_explain(with, error, from, 1, i == 2 ? nullptr : &why));
    BAD_ARGUMENT(
        canon_diff(with, &view, from ? &view : &zeros, &changes, i == 2 ? nullptr : &count));
  }
  /* The input, and then the output. */
  for (int i = 0; i < 2; ++i) {
    const char* const from = i == 0 ? nullptr : "1";
    const canon_view* const of = i == 0 ? nullptr : &view;
    void* const to = i == 0 ? &iterator : nullptr;
    BAD_ARGUMENT(canon_hash(from, 1, to, nullptr));
    BAD_ARGUMENT(canon_fingerprint(from, 1, to, nullptr));
    BAD_ARGUMENT(canon_hex(from, 1, to));
    BAD_ARGUMENT(canon_next_line(i == 0 ? nullptr : &out, to));
    BAD_ARGUMENT(canon_view_of(from, 1, to, nullptr));
    BAD_ARGUMENT(canon_view_front(from, 1, to, nullptr));
    BAD_ARGUMENT(canon_visit(from, 1, i == 0 ? stop_at_a_key : nullptr, nullptr, nullptr));
    BAD_ARGUMENT(canon_view_kind(of, to));
    BAD_ARGUMENT(canon_view_bool(of, to));
    BAD_ARGUMENT(canon_view_int(of, to));
    BAD_ARGUMENT(canon_view_float(of, to));
    BAD_ARGUMENT(canon_view_bytes(of, to));
    BAD_ARGUMENT(canon_view_string(of, to));
    BAD_ARGUMENT(canon_view_count(of, to));
    BAD_ARGUMENT(canon_view_key(of, SIZED("a"), to));
    BAD_ARGUMENT(canon_view_index(of, 0, to));
    BAD_ARGUMENT(canon_view_path(of, "$", to, nullptr));
    BAD_ARGUMENT(canon_view_iterate(of, to));
    BAD_ARGUMENT(canon_iterator_next(i == 0 ? nullptr : &iterator, nullptr, to));
    BAD_ARGUMENT(canon_writer_finish(i == 0 ? nullptr : writer, to));
    BAD_ARGUMENT(canon_writer_hash(i == 0 ? nullptr : writer, to));
    BAD_ARGUMENT(canon_writer_explain(i == 0 ? nullptr : writer, to));
  }
  BAD_ARGUMENT(canon_without(context, SIZED("\0"), nullptr, 1, &out, nullptr));
  BAD_ARGUMENT(canon_without(context, SIZED("\0"), no_path, 1, &out, nullptr));
  BAD_ARGUMENT(canon_view_key(&view, nullptr, 1, &found));
  BAD_ARGUMENT(canon_view_path(&view, nullptr, &found, nullptr));
  BAD_ARGUMENT(canon_write_null(nullptr));
  canon_context_trim(nullptr);
  canon_context_free(nullptr);
  canon_writer_reset(nullptr);
  canon_writer_free(nullptr);
}

static void an_output_may_be_the_next_input(void) {
  const char* const paths[] = {"$.sig"};
  canon_bytes out = {};
  canon_error error = {};
  canon_explanation why = {};
  OK(canon_format(context, SIZED("{\"sig\":1,\"item\":{\"sig\":h\"02\"}}"), CANON_PRETTY, &out,
                  nullptr));
  OK(canon_format(context, (const char*)out.data, out.size, 0, &out, nullptr));
  OK(canon_from_text(context, (const char*)out.data, out.size, 0, &out, nullptr));
  OK(canon_without(context, out.data, out.size, paths, 1, &out, nullptr));
  OK(canon_without(context, out.data, out.size, paths, 1, &out, nullptr));
  EXPECT(canon_to_text(context, out.data, out.size, CANON_JCS, &out, &error) == CANON_JCS_BYTES);
  OK(canon_explain(context, error, out.data, out.size, &why));
  EXPECT(strcmp(why.path, "$.item.sig") == 0);
  canon_context_trim(context);
  EXPECT(canon_without(context, SIZED("\10\2\3sig\0\3sig\0"), paths, 1, &out, nullptr) ==
         CANON_DUPLICATE_KEY);
}

static void keys_may_hold_nuls(void) {
  const canon_view map = parsed("{\"id\\u0000b\":2,\"id\":0,\"id\\u0000a\":1}");
  const char* const keys[] = {"id", "id\0a", "id\0b"};
  canon_iterator entries = {};
  canon_bytes key = {};
  canon_view value = {};
  canon_view found = {};
  int64_t number = -1;
  OK(canon_view_iterate(&map, &entries));
  for (int i = 0; i < 3; ++i) {
    OK(canon_iterator_next(&entries, &key, &value));
    EXPECT(holds(key, keys[i], i == 0 ? 2 : 4));
    EXPECT(canon_view_int(&value, &number) == CANON_OK && number == i);
    OK(canon_view_key(&map, keys[i], key.size, &found));
    EXPECT(found.data == value.data && found.size == 2 && found.data == map.data + found.offset);
  }
  EXPECT(canon_iterator_next(&entries, nullptr, &value) == CANON_NOT_FOUND);
  EXPECT(canon_iterator_next(&entries, nullptr, &value) == CANON_NOT_FOUND);
}

static void lookups_tell_their_failures_apart(void) {
  const canon_view root = parsed("{\"a\":[7,{\"b c\":2.5}]}");
  canon_view found = {};
  canon_iterator iterator;
  canon_error error = {};
  size_t count = 0;
  double number = 0;
  OK(canon_view_path(&root, "$.a[1][\"b c\"]", &found, nullptr));
  EXPECT(canon_view_float(&found, &number) == CANON_OK && number == 2.5);
  EXPECT(canon_view_count(&found, &count) == CANON_WRONG_TYPE);
  EXPECT(canon_view_iterate(&found, &iterator) == CANON_WRONG_TYPE);
  OK(canon_view_key(&root, SIZED("a"), &found));
  EXPECT(canon_view_count(&found, &count) == CANON_OK && count == 2);
  EXPECT(canon_view_index(&found, 2, &found) == CANON_NOT_FOUND);
  OK(canon_view_index(&found, 0, &found));
  EXPECT(canon_view_float(&found, &number) == CANON_WRONG_TYPE);
  EXPECT(canon_view_path(&root, "$.a[2]", &found, &error) == CANON_NOT_FOUND && error.offset == 4);
  EXPECT(canon_view_path(&root, "$.a[x", &found, &error) == CANON_BAD_PATH && error.offset == 4);
}

static void sequences_and_lines_are_read_from_the_front(void) {
  const char sequence[] = "\7\1\2\0\3";
  const char lines[] = "\xef\xbb\xbf[1]\r\n \n2";
  canon_bytes rest = {(const uint8_t*)lines, sizeof lines - 1};
  canon_bytes record = {};
  canon_view front = {};
  EXPECT(canon_view_front(sequence, 5, &front, nullptr) == CANON_OK && front.size == 3);
  EXPECT(canon_view_front(sequence + 3, 2, &front, nullptr) == CANON_OK && front.size == 1);
  EXPECT(canon_view_front(sequence + 4, 1, &front, nullptr) == CANON_UNEXPECTED_END);
  EXPECT(canon_next_line(&rest, &record) == CANON_OK && holds(record, SIZED("[1]")));
  EXPECT(canon_next_line(&rest, &record) == CANON_OK && holds(record, SIZED("2")));
  EXPECT(canon_next_line(&rest, &record) == CANON_NOT_FOUND);
}

static void a_visitor_can_stop(void) {
  canon_error error = {};
  int tokens = 0;
  EXPECT(canon_visit(SIZED("\10\1\1a\0"), stop_at_a_key, &tokens, &error) == CANON_STOPPED);
  EXPECT(tokens == 2 && error.offset == 2);
}

static void the_writer_takes_keys_in_any_order(void) {
  const char* const orders[2][3] = {{"zone", "id", "alt"}, {"alt", "zone", "id"}};
  for (int i = 0; i < 2; ++i) {
    const canon_view ready = parsed("[true]");
    canon_bytes bytes = {};
    uint8_t digests[2][32] = {{0}, {1}};
    canon_writer_reset(writer);
    canon_write_begin_map(writer);
    for (int k = 0; k < 3; ++k) {
      const char* const key = orders[i][k];
      canon_write_key(writer, key, strlen(key));
      if (*key == 'z') canon_write_string(writer, nullptr, 0);
      if (*key == 'i') canon_write_uint(writer, INT64_MAX);
      if (*key == 'a') canon_write_view(writer, &ready);
    }
    canon_write_end_map(writer);
    OK(canon_writer_hash(writer, digests[0]));
    OK(canon_writer_finish(writer, &bytes));
    EXPECT(spells(bytes, "{\"alt\":[true],\"id\":9223372036854775807,\"zone\":\"\"}"));
    OK(canon_hash(bytes.data, bytes.size, digests[1], nullptr));
    EXPECT(memcmp(digests[0], digests[1], 32) == 0);
  }
}

/* Leaves the writer at $.a[0]. */
static canon_writer* inside(void) {
  canon_writer_reset(writer);
  canon_write_begin_map(writer);
  canon_write_key(writer, SIZED("a"));
  canon_write_begin_array(writer);
  return writer;
}

static int sticks(canon_status status, canon_status wanted, const char* path) {
  canon_bytes out;
  uint8_t digest[32];
  canon_explanation why;
  return status == wanted && canon_write_end_array(writer) == wanted &&
         canon_write_end_map(writer) == wanted && canon_writer_finish(writer, &out) == wanted &&
         canon_writer_hash(writer, digest) == wanted &&
         canon_writer_explain(writer, &why) == CANON_OK && strstr(why.message, why.cause) &&
         (path == nullptr || strcmp(why.path, path) == 0);
}

static void the_writers_first_failure_sticks(void) {
  canon_status status = CANON_OK;
  int depth = 2;
  EXPECT(sticks(canon_writer_fail(inside(), CANON_WRONG_TYPE), CANON_WRONG_TYPE, "$.a[0]"));
  EXPECT(sticks(canon_writer_fail(writer, CANON_NAN), CANON_WRONG_TYPE, "$.a[0]"));
  EXPECT(sticks(canon_writer_fail(inside(), CANON_OK), CANON_BAD_ARGUMENT, "$.a[0]"));
  EXPECT(sticks(canon_writer_fail(inside(), -1), CANON_BAD_ARGUMENT, "$.a[0]"));
  EXPECT(sticks(canon_write_float(inside(), NAN), CANON_NAN, "$.a[0]"));
  EXPECT(sticks(canon_write_float(inside(), INFINITY), CANON_INFINITY, "$.a[0]"));
  EXPECT(sticks(canon_write_float(inside(), -0.0), CANON_NEGATIVE_ZERO, "$.a[0]"));
  EXPECT(sticks(canon_write_uint(inside(), UINT64_C(1) << 63), CANON_OUT_OF_RANGE, "$.a[0]"));
  EXPECT(sticks(canon_write_string(inside(), SIZED("\xed\xa6\xab")), CANON_INVALID_UTF8, "$.a[0]"));
  EXPECT(sticks(canon_write_key(inside(), SIZED("k")), CANON_MISUSE, "$.a[0]"));
  EXPECT(sticks(canon_write_bytes(inside(), nullptr, 1), CANON_BAD_ARGUMENT, "$.a[0]"));
  EXPECT(sticks(canon_write_string(inside(), nullptr, 1), CANON_BAD_ARGUMENT, "$.a[0]"));
  EXPECT(sticks(canon_write_view(inside(), nullptr), CANON_BAD_ARGUMENT, "$.a[0]"));

  canon_write_end_array(inside());
  canon_write_key(writer, SIZED("a"));
  canon_write_null(writer);
  EXPECT(sticks(canon_write_end_map(writer), CANON_DUPLICATE_KEY, "$.a"));

  inside();
  for (int i = 0; i < 250000; ++i) depth += (status = canon_write_begin_array(writer)) == CANON_OK;
  EXPECT(depth == 512 && sticks(status, CANON_TOO_DEEP, nullptr));
}

static void a_matcher_follows_paths_through_another_tree(void) {
  const char* const texts[] = {"$.a[-1]", "$"};
  canon_paths* paths = nullptr;
  canon_matcher* matcher = nullptr;
  canon_match match = -1;
  OK(canon_paths_compile(texts, 1, &paths, nullptr));
  OK(canon_matcher_start(paths, &matcher, nullptr));
  canon_paths_free(paths);
  EXPECT(canon_matcher_key(matcher, 0, SIZED("b"), &match) == CANON_OK &&
         match == CANON_MATCH_NONE);
  EXPECT(canon_matcher_key(matcher, 0, SIZED("a"), &match) == CANON_OK &&
         match == CANON_MATCH_INSIDE);
  EXPECT(canon_matcher_index(matcher, 1, 1, 3, &match) == CANON_OK && match == CANON_MATCH_NONE);
  EXPECT(canon_matcher_index(matcher, 1, 2, 3, &match) == CANON_OK && match == CANON_MATCH_NAMED);
  BAD_ARGUMENT(canon_matcher_key(nullptr, 0, SIZED("a"), &match));
  BAD_ARGUMENT(canon_matcher_key(matcher, 0, nullptr, 1, &match));
  BAD_ARGUMENT(canon_matcher_index(matcher, 0, 0, 1, nullptr));
  canon_matcher_free(matcher);

  canon_error error = {};
  OK(canon_paths_compile(texts, 2, &paths, nullptr));
  EXPECT(canon_matcher_start(paths, &matcher, &error) == CANON_BAD_PATH && error.offset == 1);
  canon_paths_free(paths);
}

static void a_refusal_has_a_hint(void) {
  canon_error error = {};
  canon_hint hint = CANON_HINT_NONE;
  uint8_t digest[32];
  EXPECT(canon_digest(context, SIZED("{}\n{}\n"), nullptr, digest, &error) == CANON_TEXT_TRAILING);
  OK(canon_explain_hint(error, SIZED("{}\n{}\n"), &hint));
  EXPECT(hint == CANON_HINT_JSON_LINES);
  BAD_ARGUMENT(canon_explain_hint(error, SIZED("{}\n{}\n"), nullptr));
}

static void functions_with_options_refuse_missing_pointers(void) {
  const canon_options unknown = {.flags = 1U << 31};
  const canon_bytes missing = {nullptr, 1};
  const canon_view* matches = nullptr;
  canon_bytes out;
  uint8_t digest[32];
  size_t count = 1;
  BAD_ARGUMENT(canon_convert(nullptr, SIZED("1"), nullptr, &out, nullptr));
  BAD_ARGUMENT(canon_convert(context, SIZED("1"), nullptr, nullptr, nullptr));
  BAD_ARGUMENT(canon_convert(context, SIZED("1"), &unknown, &out, nullptr));
  BAD_ARGUMENT(canon_check_form(context, nullptr, 1, nullptr, nullptr));
  BAD_ARGUMENT(canon_digest(context, SIZED("1"), nullptr, nullptr, nullptr));
  BAD_ARGUMENT(canon_digest_many(context, &missing, 1, nullptr, digest, &count, nullptr));
  EXPECT(count == 0);
  OK(canon_digest_many(context, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
  BAD_ARGUMENT(canon_paths_compile(nullptr, 1, &(canon_paths*){nullptr}, nullptr));
  BAD_ARGUMENT(canon_select(context, SIZED("\0"), nullptr, &matches, &count, nullptr));
}

static void the_original_functions_keep_their_conventions(void) {
  const uint8_t null_value[] = {0};
  char marker = 0;
  char* message = &marker;
  uint8_t* out = nullptr;
  size_t size = 0;
  EXPECT(bxm_canon_to_text(null_value, 1, &out, &size, &message) == BXM_OK && message == &marker);
  EXPECT(holds((canon_bytes){out, size}, SIZED("null")));
  bxm_canon_free(out, size);

  EXPECT(bxm_canon_from_text(nullptr, 0, &out, &size, &message) == BXM_ERR_TEXT);
  EXPECT(strstr(message, "text at byte 0: ") == message);
  bxm_canon_free_str(message);
  EXPECT(bxm_canon_check(nullptr, 0, nullptr) == BXM_ERR_DECODE);

  message = nullptr;
  EXPECT(bxm_canon_check(nullptr, 1, &message) == BXM_ERR_ARG && message != nullptr);
  bxm_canon_free_str(message);
  EXPECT(bxm_canon_from_text(nullptr, 1, &out, &size, nullptr) == BXM_ERR_ARG);
  EXPECT(bxm_canon_from_text(null_value, 1, nullptr, &size, nullptr) == BXM_ERR_ARG);
  EXPECT(bxm_canon_to_text(null_value, 1, &out, nullptr, nullptr) == BXM_ERR_ARG);
  EXPECT(bxm_canon_hash(null_value, 1, nullptr, nullptr) == BXM_ERR_ARG);
  bxm_canon_free(nullptr, 0);
  bxm_canon_free_str(nullptr);

  EXPECT(BXM_OK == 0 && BXM_ERR_TEXT == 1 && BXM_ERR_ENCODE == 2 && BXM_ERR_DECODE == 3 &&
         BXM_ERR_ARG == 4);
  EXPECT(strcmp(bxm_canon_version(), CANON_VERSION) == 0);
  EXPECT(strcmp(canon_version(), CANON_VERSION) == 0);
}

int main(void) {
  context = canon_context_new();
  writer = canon_writer_new();
  two_spellings_give_one_encoding_and_one_hash();
  an_overlong_varint_is_refused_with_its_code();
  statuses_keep_their_numbers();
  outputs_are_written_on_success_and_errors_on_failure();
  null_with_no_size_is_an_empty_input();
  each_function_takes_only_the_flags_that_it_lists();
  a_missing_pointer_is_a_bad_argument();
  an_output_may_be_the_next_input();
  keys_may_hold_nuls();
  lookups_tell_their_failures_apart();
  sequences_and_lines_are_read_from_the_front();
  a_visitor_can_stop();
  the_writer_takes_keys_in_any_order();
  the_writers_first_failure_sticks();
  a_matcher_follows_paths_through_another_tree();
  a_refusal_has_a_hint();
  functions_with_options_refuse_missing_pointers();
  the_original_functions_keep_their_conventions();
  canon_writer_free(writer);
  canon_context_free(context);
  return failures == 0 ? 0 : 1;
}
