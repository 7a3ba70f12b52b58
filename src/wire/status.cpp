#include "wire/status.hpp"

namespace canon::inline CANON_ABI {
namespace {

struct Wording {
  const char* name;
  const char* meaning;
};

Wording wording(Status status) {
  switch (status) {
#define CANON_CASE(number, c_name, cpp_name, name, meaning) \
  case Status::cpp_name: return {name, meaning};
    CANON_STATUSES(CANON_CASE)
#undef CANON_CASE
  }
  return {"unknown", "not a status of this version of the library"};
}

}  // namespace

const char* version() noexcept { return CANON_VERSION; }

const char* name(Status status) noexcept { return wording(status).name; }

const char* detail::meaning(Status status) noexcept { return wording(status).meaning; }

}  // namespace canon::inline CANON_ABI
