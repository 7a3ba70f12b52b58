// Why a path was refused, and what to write instead.
#pragma once

#include <canon/export.h>

#include <string>

namespace canon::inline CANON_ABI::detail {

std::string bad_path_cause(std::string_view path);

}  // namespace canon::inline CANON_ABI::detail
