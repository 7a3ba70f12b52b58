#include "support/c_calls.h"

#include <bxm_canon.h>
#include <stdlib.h>

/* A status that comes with no error, or with another, is a fault of the library. */
static canon_error agreed(canon_status status, canon_error error) {
  if (status != error.status) abort();
  return error;
}

c_outcome c_call(canon_context* context, c_job job, uint32_t flags, const void* input,
                 size_t size) {
  c_outcome got = {0};
  canon_error* const error = &got.error;
  uint8_t sum[32] = {0};
  canon_status status = CANON_OK;
  switch (job) {
    case C_CHECK: status = canon_check(input, size, error); break;
    case C_FROM_TEXT: status = canon_from_text(context, input, size, flags, &got.out, error); break;
    case C_TO_TEXT: status = canon_to_text(context, input, size, flags, &got.out, error); break;
    case C_FORMAT: status = canon_format(context, input, size, flags, &got.out, error); break;
    case C_HASH: status = canon_hash(input, size, sum, error); break;
    case C_HASH_TEXT: status = canon_hash_text(context, input, size, flags, sum, error); break;
    case C_HASH_JCS: status = canon_hash_jcs(context, input, size, flags, sum, error); break;
    case C_FINGERPRINT: status = canon_fingerprint(input, size, sum, error); break;
  }
  if (agreed(status, got.error).status != CANON_OK) {
    if (canon_explain(context, got.error, input, size, &got.explanation) != CANON_OK) abort();
  } else if (job >= C_HASH) {
    canon_hex(sum, job == C_FINGERPRINT ? 16 : 32, got.hex);
  }
  return got;
}

c_bxm_outcome c_call_bxm(c_job job, const uint8_t* input, size_t size) {
  c_bxm_outcome got = {0};
  if (job == C_FROM_TEXT) {
    got.result = bxm_canon_from_text(input, size, &got.out, &got.size, &got.message);
  } else if (job == C_TO_TEXT) {
    got.result = bxm_canon_to_text(input, size, &got.out, &got.size, &got.message);
  } else if (job == C_HASH) {
    got.result = bxm_canon_hash(input, size, got.hex, &got.message);
  } else {
    got.result = bxm_canon_check(input, size, &got.message);
  }
  return got;
}

void c_free_bxm(c_bxm_outcome* outcome) {
  bxm_canon_free(outcome->out, outcome->size);
  bxm_canon_free_str(outcome->message);
}

static void copy_view(const canon_view* view, canon_writer* writer) {
  int truth;
  int64_t integer;
  double floating;
  canon_bytes content;
  canon_iterator children;
  if (canon_view_bool(view, &truth) == CANON_OK) {
    canon_write_bool(writer, truth);
  } else if (canon_view_int(view, &integer) == CANON_OK) {
    canon_write_int(writer, integer);
  } else if (canon_view_float(view, &floating) == CANON_OK) {
    canon_write_float(writer, floating);
  } else if (canon_view_bytes(view, &content) == CANON_OK) {
    canon_write_bytes(writer, content.data, content.size);
  } else if (canon_view_string(view, &content) == CANON_OK) {
    canon_write_string(writer, (const char*)content.data, content.size);
  } else if (canon_view_iterate(view, &children) == CANON_OK) {
    canon_kind kind;
    canon_view child;
    canon_view_kind(view, &kind);
    kind == CANON_MAP ? canon_write_begin_map(writer) : canon_write_begin_array(writer);
    while (canon_iterator_next(&children, &content, &child) == CANON_OK) {
      if (kind == CANON_MAP) canon_write_key(writer, (const char*)content.data, content.size);
      copy_view(&child, writer);
    }
    kind == CANON_MAP ? canon_write_end_map(writer) : canon_write_end_array(writer);
  } else {
    canon_write_null(writer);
  }
}

canon_error c_copy_by_views(const void* data, size_t size, canon_writer* writer) {
  canon_error error = {0};
  canon_view root;
  const canon_status status = canon_view_of(data, size, &root, &error);
  if (status == CANON_OK) copy_view(&root, writer);
  return agreed(status, error);
}

static int copy_token(void* writer, const canon_token* token) {
  const char* const text = (const char*)token->data;
  if (token->role == CANON_TOKEN_KEY) return canon_write_key(writer, text, token->size);
  if (token->role == CANON_TOKEN_END) {
    return token->kind == CANON_MAP ? canon_write_end_map(writer) : canon_write_end_array(writer);
  }
  switch (token->kind) {
    case CANON_NULL: return canon_write_null(writer);
    case CANON_BOOL: return canon_write_bool(writer, token->integer != 0);
    case CANON_INT: return canon_write_int(writer, token->integer);
    case CANON_FLOAT: return canon_write_float(writer, token->floating);
    case CANON_BYTES: return canon_write_bytes(writer, token->data, token->size);
    case CANON_STRING: return canon_write_string(writer, text, token->size);
    case CANON_ARRAY: return canon_write_begin_array(writer);
    default: return canon_write_begin_map(writer);
  }
}

canon_error c_copy_by_tokens(const void* data, size_t size, canon_writer* writer) {
  canon_error error = {0};
  const canon_status status = canon_visit(data, size, copy_token, writer, &error);
  return agreed(status, error);
}
