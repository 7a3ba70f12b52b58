// The library's failures as CanonError.
#pragma once

#include <string>

#include "python.hpp"

namespace bxm_canon {

// Thrown inside the module, and raised as CanonError at its edge.
struct Refusal {
  canon_status status;
  std::string cause;
  std::string path = {};
  Py_ssize_t offset = -1;
  size_t line = 0;
  size_t column = 0;
  canon_hint hint = CANON_HINT_NONE;
};

// Where a block of lines starts in its file.
struct Place {
  Py_ssize_t offset = 0;
  Py_ssize_t line = 1;
};

// Throws std::bad_alloc if memory ran out, in the call that failed or here.
Refusal explained(canon_error error, std::string_view input);

// Throw Refusal, or std::bad_alloc if memory ran out. `record` is one of the lines of `block`.
[[noreturn]] void refuse(canon_error error, std::string_view input);
[[noreturn]] void refuse_record(canon_error error, std::string_view record, std::string_view block,
                                Place start);

Ref new_error_type();
void set_error(PyObject* error_type, const Refusal& refusal);

}  // namespace bxm_canon
