// The C API in the shape that JavaScript calls fastest: numbers in, a status out, and any other
// results in one array. src/wasm.ts declares these functions and says what each does.
//
// An instance serves one call at a time, so it has one of each handle.
#include <canon/canon.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT(name) [[clang::export_name(#name)]]
#define IMPORT(name) [[clang::import_module("host"), clang::import_name(#name)]]

IMPORT(outOfMemory) [[noreturn]] void out_of_memory();
IMPORT(token)
void take_token(int32_t role, canon_kind kind, const void* data, size_t size, double number);
IMPORT(change) void take_change(const char* line);

static canon_context* context;
static canon_writer* writer;
static canon_paths* paths;
static canon_matcher* matcher;
static char* input;
static canon_error error;
static uintptr_t results[8];

static void* allocated(void* memory) {
  if (memory == nullptr) out_of_memory();
  return memory;
}

static canon_status give(canon_status status, canon_bytes bytes) {
  results[0] = (uintptr_t)bytes.data;
  results[1] = bytes.size;
  return status;
}

EXPORT(start) const uintptr_t* start() {
  context = allocated(canon_context_new());
  writer = allocated(canon_writer_new());
  return results;
}

EXPORT(version) const char* version() { return canon_version(); }

EXPORT(resizeInput) char* resize_input(size_t size) {
  return input = allocated(realloc(input, size));
}

// ---- Refusals -----------------------------------------------------------------------------------

static void give_explanation(canon_status status, const canon_explanation* explanation,
                             canon_hint hint) {
  if (status == CANON_OUT_OF_MEMORY) out_of_memory();
  results[0] = (uintptr_t)canon_status_name(status);
  results[1] = (uintptr_t)explanation->cause;
  results[2] = (uintptr_t)explanation->path;
  results[3] = error.offset;
  results[4] = explanation->line;
  results[5] = explanation->column;
  results[6] = hint;
}

EXPORT(explain) void explain(const void* data, size_t size) {
  canon_explanation explanation;
  if (canon_explain(context, error, data, size, &explanation) != CANON_OK) out_of_memory();
  canon_hint hint;
  if (canon_explain_hint(error, data, size, &hint) != CANON_OK) out_of_memory();
  give_explanation(error.status, &explanation, hint);
}

EXPORT(explainWriter) void explain_writer(canon_status own_failure) {
  const canon_status status = canon_writer_fail(writer, own_failure);
  canon_explanation explanation;
  if (canon_writer_explain(writer, &explanation) != CANON_OK) out_of_memory();
  give_explanation(status, &explanation, CANON_HINT_NONE);
}

// ---- Paths --------------------------------------------------------------------------------------

EXPORT(checkPath) canon_status check_path(size_t size) {
  return canon_check_path(input, size, &error);
}

EXPORT(setPaths) canon_status set_paths(size_t count) {
  const char** list = allocated(calloc(count, sizeof *list));
  const char* next = input;
  for (size_t i = 0; i < count; ++i, next += strlen(next) + 1) list[i] = next;
  canon_matcher_free(matcher);
  canon_paths_free(paths);
  matcher = nullptr;
  paths = nullptr;
  canon_status status = canon_paths_compile(list, count, &paths, &error);
  if (status == CANON_OK) status = canon_matcher_start(paths, &matcher, &error);
  free(list);
  if (status == CANON_OUT_OF_MEMORY) out_of_memory();
  return status;
}

EXPORT(matchKey) canon_match match_key(size_t depth, size_t size) {
  canon_match match;
  if (canon_matcher_key(matcher, depth, input, size, &match) != CANON_OK) out_of_memory();
  return match;
}

EXPORT(matchIndex) canon_match match_index(size_t depth, size_t index, size_t count) {
  canon_match match;
  if (canon_matcher_index(matcher, depth, index, count, &match) != CANON_OK) out_of_memory();
  return match;
}

// ---- Documents ----------------------------------------------------------------------------------

static canon_options options_of(uint32_t flags, bool without) {
  return (canon_options){.flags = flags, .threads = 1, .without = without ? paths : nullptr};
}

EXPORT(check) canon_status check(size_t size) { return canon_check(input, size, &error); }

EXPORT(checkForm) canon_status check_form(size_t size, uint32_t flags) {
  const canon_options options = options_of(flags, false);
  return canon_check_form(context, input, size, &options, &error);
}

EXPORT(convert) canon_status convert(const void* data, size_t size, uint32_t flags, bool without) {
  const canon_options options = options_of(flags, without);
  canon_bytes out = {};
  const canon_status status = canon_convert(context, data, size, &options, &out, &error);
  return give(status, out);
}

EXPORT(hashLines)
canon_status hash_lines(const uint8_t* data, size_t size, uint32_t flags, bool without) {
  constexpr size_t kMostRecords = 256;
  constexpr size_t kDigestSize = 32;
  static canon_bytes records[kMostRecords];
  static uint8_t digests[kMostRecords * kDigestSize];
  static char hex[2 * sizeof digests + 1];

  canon_bytes rest = {data, size};
  size_t count = 0;
  while (count < kMostRecords && canon_next_line(&rest, &records[count]) == CANON_OK) ++count;
  results[2] = (uintptr_t)(count < kMostRecords ? data + size : rest.data);

  const canon_options options = options_of(flags, without);
  size_t done = 0;
  const canon_status status =
      canon_digest_many(context, records, count, &options, digests, &done, &error);
  if (status != CANON_OK) return give(status, records[done]);
  canon_hex(digests, count * kDigestSize, hex);
  return give(status, (canon_bytes){(const uint8_t*)hex, 2 * count * kDigestSize});
}

EXPORT(diff) void diff(size_t first_size, size_t second_size) {
  canon_view first;
  canon_view second;
  const canon_change* changes = nullptr;
  size_t count = 0;
  if (canon_view_of(input, first_size, &first, nullptr) != CANON_OK ||
      canon_view_of(input + first_size, second_size, &second, nullptr) != CANON_OK) {
    abort();
  }
  if (canon_diff(context, &first, &second, &changes, &count) != CANON_OK) out_of_memory();
  for (size_t i = 0; i < count; ++i) take_change(changes[i].line);
}

static int pass_token(void* /*user*/, const canon_token* token) {
  if (token->kind == CANON_INT || token->kind == CANON_BOOL) {
    take_token(token->role, token->kind, &token->integer, 0, (double)token->integer);
  } else {
    take_token(token->role, token->kind, token->data, token->size, token->floating);
  }
  return 0;
}

EXPORT(visit) canon_status visit(size_t size) {
  return canon_visit(input, size, pass_token, nullptr, &error);
}

// ---- Writing ------------------------------------------------------------------------------------

EXPORT(resetWriter) void reset_writer() { canon_writer_reset(writer); }
EXPORT(writeNull) void write_null() { canon_write_null(writer); }
EXPORT(writeBool) void write_bool(int value) { canon_write_bool(writer, value); }
EXPORT(writeInt) void write_int(double value) { canon_write_int(writer, (int64_t)value); }
EXPORT(writeBigInt) void write_big_int(int64_t value) { canon_write_int(writer, value); }
EXPORT(writeFloat) void write_float(double value) { canon_write_float(writer, value); }
EXPORT(writeBytes) void write_bytes(size_t size) { canon_write_bytes(writer, input, size); }
EXPORT(writeString) void write_string(size_t size) { canon_write_string(writer, input, size); }
EXPORT(writeKey) void write_key(size_t size) { canon_write_key(writer, input, size); }
EXPORT(beginArray) canon_status begin_array() { return canon_write_begin_array(writer); }
EXPORT(endArray) void end_array() { canon_write_end_array(writer); }
EXPORT(beginMap) canon_status begin_map() { return canon_write_begin_map(writer); }
EXPORT(endMap) void end_map() { canon_write_end_map(writer); }

EXPORT(writeText) canon_status write_text(size_t size, uint32_t flags) {
  const canon_options options = options_of(flags | CANON_TO_BYTES, false);
  canon_bytes bytes;
  canon_view value;
  canon_status status = canon_convert(context, input, size, &options, &bytes, &error);
  if (status == CANON_OK) status = canon_view_of(bytes.data, bytes.size, &value, &error);
  if (status == CANON_OK) canon_write_view(writer, &value);
  return status;
}

EXPORT(finish) canon_status finish() {
  canon_bytes out = {};
  const canon_status status = canon_writer_finish(writer, &out);
  return give(status, out);
}
