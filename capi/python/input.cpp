#include "input.hpp"

#include <cstring>

#include "refusal.hpp"

namespace bxm_canon {
namespace {

// Tried on an empty document, so that a bad path is refused even if no record meets it.
bool names_a_part(canon_context* context, const char* path) {
  canon_bytes document{};
  canon_status status = canon_from_text(context, "{}", 2, 0, &document, nullptr);
  if (status == CANON_OK) {
    status = canon_without(context, document.data, document.size, &path, 1, &document, nullptr);
  }
  if (status == CANON_OUT_OF_MEMORY) throw std::bad_alloc();
  return status == CANON_OK;
}

}  // namespace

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

void Paths::read(PyObject* argument, canon_context* context) {
  tuple_ = own(PyUnicode_Check(argument) ? PyTuple_Pack(1, argument) : PySequence_Tuple(argument));
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple_.get()); ++i) {
    PyObject* const path = PyTuple_GET_ITEM(tuple_.get(), i);
    if (!PyUnicode_Check(path)) {
      raise(PyExc_TypeError, "a path must be str, not %s", Py_TYPE(path)->tp_name);
    }
    Py_ssize_t size = 0;
    const char* const text = PyUnicode_AsUTF8AndSize(path, &size);
    if (text == nullptr && !PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) throw Raised();
    if (text == nullptr || std::strlen(text) != static_cast<size_t>(size) ||
        !names_a_part(context, text)) {
      PyErr_Clear();
      const Ref shown = own(PyObject_ASCII(path));
      throw Refusal{CANON_BAD_PATH, "cannot leave out " + std::string(Input::of_text(shown.get())) +
                                        ": a path is $, then one or more steps like .name, [0] "
                                        "or [\"any key\"]"};
    }
    texts_.push_back(text);
  }
}

}  // namespace bxm_canon
