/* Marks what the shared library exports; everything else in it is hidden. */
#ifndef CANON_EXPORT_H
#define CANON_EXPORT_H

#define CANON_API __attribute__((visibility("default")))

#endif
