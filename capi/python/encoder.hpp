// Python's objects as calls to a canon_writer.
#pragma once

#include "python.hpp"
#include "scratch.hpp"

namespace bxm_canon {

// Makes `value` the document of the scratch's writer, and returns roughly its size.
size_t write_value(PyObject* value, Scratch& scratch);

}  // namespace bxm_canon
