// Python's objects as calls to a canon_writer.
#pragma once

#include "call.hpp"

namespace bxm_canon {

inline constexpr uint32_t kFormFlags = CANON_JCS | CANON_MATRIX | CANON_TUF;

// Makes the call's `obj` the document of its scratch's writer, and returns roughly its size.
// What `options.without` names is not looked at. Items of arrays are left as nulls, so that errors
// have the caller's indexes; if there were none, `options.without` is cleared.
size_t write_value(Call& call, canon_options& options);

}  // namespace bxm_canon
