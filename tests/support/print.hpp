// How GoogleTest shows the library's types.
#pragma once

#include <canon/result.hpp>

#include <ostream>

namespace canon {

inline void PrintTo(Status status, std::ostream* out) { *out << name(status); }

inline void PrintTo(const Error& error, std::ostream* out) {
  *out << name(error.status) << " at " << error.offset;
}

}  // namespace canon
