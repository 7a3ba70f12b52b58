#include <canon/result.hpp>
#include <cstdio>

#include "wire/status.hpp"

namespace canon::inline CANON_ABI {

// Allocates nothing, since the error may be that memory ran out.
Exception::Exception(Error error) noexcept : error_(error) {
  const char* const meaning = detail::meaning(error.status);
  // An error with no input has the offset 0, and that of a path may count paths.
  if (error.offset == 0 || error.status == Status::bad_path) {
    std::snprintf(message_.data(), message_.size(), "%s: %s", name(error.status), meaning);
  } else {
    std::snprintf(message_.data(), message_.size(), "%s at byte %zu: %s", name(error.status),
                  error.offset, meaning);
  }
}

const char* Exception::what() const noexcept { return message_.data(); }

void detail::throw_error(Error error) { throw Exception(error); }

}  // namespace canon::inline CANON_ABI
