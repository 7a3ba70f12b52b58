/* The C API as a C99 program calls it, for tests whose cases are written in C++. */
#ifndef CANON_TESTS_C_CALLS_H
#define CANON_TESTS_C_CALLS_H

#include <canon/canon.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  C_CHECK,
  C_FROM_TEXT,
  C_TO_TEXT,
  C_FORMAT,
  C_HASH,
  C_HASH_TEXT,
  C_HASH_JCS,
  C_FINGERPRINT
} c_job;

typedef struct {
  canon_error error;
  canon_explanation explanation; /* after a failure */
  canon_bytes out;
  char hex[65]; /* of a digest or a fingerprint */
} c_outcome;

c_outcome c_call(canon_context* context, c_job job, uint32_t flags, const void* input, size_t size);

/* C_CHECK, C_FROM_TEXT, C_TO_TEXT or C_HASH through <bxm_canon.h>. */
typedef struct {
  int result;
  uint8_t* out;
  size_t size;
  char* message;
  char hex[65];
} c_bxm_outcome;

c_bxm_outcome c_call_bxm(c_job job, const uint8_t* input, size_t size);
void c_free_bxm(c_bxm_outcome* outcome);

/* Two ways for a language binding to read a document, here into a writer. */
canon_error c_copy_by_views(const void* data, size_t size, canon_writer* writer);
canon_error c_copy_by_tokens(const void* data, size_t size, canon_writer* writer);

#ifdef __cplusplus
}
#endif

#endif
