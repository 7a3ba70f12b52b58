/* Marks what the shared library exports, and under which names; everything else in it is hidden. */
#ifndef CANON_EXPORT_H
#define CANON_EXPORT_H

#define CANON_API __attribute__((visibility("default")))

#ifdef __cplusplus
/* The C++ API is stable as source only. This name changes with its binary interface, so that a
 * program and a library that disagree on a layout fail to link. */
#define CANON_ABI v2
namespace canon::inline CANON_ABI::detail {}
#endif

#endif
