/* The C functions of the original BXM Canon, for programs written against it. Link with
 * -lbxm_canon. New programs get more, and allocate less, with <canon/canon.h>.
 *
 * All are thread-safe. `err` may be NULL; on failure, and only then, it receives a message to be
 * given to bxm_canon_free_str (or NULL, if there is no memory for one). */
#ifndef BXM_CANON_H
#define BXM_CANON_H

#include <canon/export.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BXM_OK 0
#define BXM_ERR_TEXT 1   /* the text is refused */
#define BXM_ERR_ENCODE 2 /* the output cannot be made: out of memory */
#define BXM_ERR_DECODE 3 /* the bytes are refused */
#define BXM_ERR_ARG 4    /* an output is NULL, or an input is NULL and has a size */

/* Text to bytes, and bytes to normal text. Give the output to bxm_canon_free. */
CANON_API int bxm_canon_from_text(const uint8_t* text, size_t size, uint8_t** out, size_t* out_size,
                                  char** err);
CANON_API int bxm_canon_to_text(const uint8_t* data, size_t size, uint8_t** out, size_t* out_size,
                                char** err);

CANON_API int bxm_canon_check(const uint8_t* data, size_t size, char** err);

/* Checks the bytes, and writes their hash as 64 digits and a NUL. */
CANON_API int bxm_canon_hash(const uint8_t* data, size_t size, char* hex, char** err);

/* Both accept NULL. */
CANON_API void bxm_canon_free(uint8_t* data, size_t size);
CANON_API void bxm_canon_free_str(char* message);

/* A static string. */
CANON_API const char* bxm_canon_version(void);

#ifdef __cplusplus
}
#endif

#endif
