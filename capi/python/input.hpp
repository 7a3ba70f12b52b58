// Arguments as bytes that cannot change, whatever other threads do while the library reads them.
#pragma once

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

}  // namespace bxm_canon
