#include "wire/kernel.hpp"

#define CANON_STRINGIFY(name) #name
#define CANON_EXPANDED_STRING(name) CANON_STRINGIFY(name)

CANON_KERNEL_BEGIN

const char* kernel_name() { return CANON_EXPANDED_STRING(CANON_KERNEL); }

CANON_KERNEL_END
