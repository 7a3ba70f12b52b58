#include "input.hpp"

namespace bxm_canon {
namespace {

// Whether a memoryview shows a plain run of bytes, not numbers or a table.
bool shows_bytes(PyObject* memoryview) {
  // This also refuses a view that has been released.
  Py_buffer buffer;
  if (PyObject_GetBuffer(memoryview, &buffer, PyBUF_FULL_RO) != 0) throw Raised();
  const std::string_view format = buffer.format;
  const bool plain =
      buffer.ndim == 1 && buffer.itemsize == 1 && format.find_first_of("Bbc") != format.npos;
  PyBuffer_Release(&buffer);
  return plain;
}

}  // namespace

Input Input::owning(Ref bytes) {
  const std::string_view content = content_of_bytes(bytes.get());
  return Input(content, std::move(bytes));
}

Input Input::of_buffer(PyObject* argument) {
  Ref view = PyObject_CheckBuffer(argument) ? own(PyMemoryView_FromObject(argument)) : nullptr;
  if (!view || !shows_bytes(view.get())) {
    raise(PyExc_TypeError, "a buffer of bytes is required, not %s", Py_TYPE(argument)->tp_name);
  }
  // Being read-only is not enough: another view or process may write.
  const Py_buffer* const buffer = PyMemoryView_GET_BUFFER(view.get());
  if (buffer->obj != nullptr && PyBytes_CheckExact(buffer->obj) &&
      PyBuffer_IsContiguous(buffer, 'C') != 0) {
    const std::string_view content(static_cast<const char*>(buffer->buf), buffer->len);
    return Input(content, std::move(view));
  }
  return owning(own(PyBytes_FromObject(view.get())));
}

Input Input::of_text(PyObject* argument) {
  if (PyUnicode_Check(argument)) {
    if (PyUnicode_IS_COMPACT_ASCII(argument)) return Input(content_of_ascii(argument));
    // PyUnicode_AsUTF8 would leave the copy attached to the caller's str.
    return owning(own(PyUnicode_AsEncodedString(argument, "utf-8", "surrogatepass")));
  }
  if (!PyObject_CheckBuffer(argument)) {
    raise(PyExc_TypeError, "text must be str or bytes, not %s", Py_TYPE(argument)->tp_name);
  }
  return of_data(argument);
}

}  // namespace bxm_canon
