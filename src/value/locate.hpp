// Finding a value inside checked bytes. Only what lies before it is read.
#pragma once

#include <canon/view.hpp>

namespace canon::inline CANON_ABI::detail {

struct Location {
  Status status;
  const std::uint8_t* value;  // on failure, the value that could not be entered
};

Location locate_key(View map, std::string_view key);
Location locate_index(View array, std::size_t index);
// The path must be singular.
Location locate_path(View root, std::string_view path);

}  // namespace canon::inline CANON_ABI::detail
