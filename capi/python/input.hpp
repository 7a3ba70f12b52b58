// Arguments as bytes that cannot change, whatever other threads do while the library reads them.
#pragma once

#include <vector>

#include "python.hpp"

namespace bxm_canon {

// Valid while the argument is alive. What could change, such as a bytearray, is copied.
class Input : public std::string_view {
 public:
  // Any buffer of bytes.
  static Input of_data(PyObject* argument) {
    return PyBytes_Check(argument) ? Input(content_of_bytes(argument)) : of_buffer(argument);
  }

  // The same, or a str in UTF-8. A lone surrogate is passed on, for the library to refuse.
  static Input of_text(PyObject* argument);

 private:
  explicit Input(std::string_view content, Ref owner = {})
      : std::string_view(content), owner_(std::move(owner)) {}
  static Input of_buffer(PyObject* argument);
  static Input owning(Ref bytes);

  Ref owner_;
};

// Whether a memoryview shows a plain run of bytes, not numbers or a table.
bool shows_bytes(PyObject* memoryview);

// A `without` argument: one path or an iterable of them, all well formed. Null is no paths.
class Paths {
 public:
  Paths(PyObject* argument, canon_context* context) {
    if (argument != nullptr && argument != Py_None) read(argument, context);
  }

  [[nodiscard]] const char* const* data() const { return texts_.data(); }
  [[nodiscard]] size_t size() const { return texts_.size(); }
  [[nodiscard]] bool empty() const { return texts_.empty(); }

 private:
  void read(PyObject* argument, canon_context* context);

  Ref tuple_;
  std::vector<const char*> texts_;  // owned by the tuple's items
};

}  // namespace bxm_canon
