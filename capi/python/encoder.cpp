#include "encoder.hpp"

#include "input.hpp"
#include "refusal.hpp"

namespace bxm_canon {
namespace {

// It calls no method of any object, and until it fails makes nothing that could start a garbage
// collection. So no Python code runs, nothing changes under it, and it can borrow every reference.
class Encoder {
 public:
  explicit Encoder(Scratch& scratch) : scratch_(scratch), writer_(scratch.writer()) {
    canon_writer_reset(writer_);
  }
  ~Encoder() { scratch_.used_for(size_); }

  size_t write_document(PyObject* value) {
    write(value, {});
    return size_;
  }

 private:
  // The writer would refuse a cycle too, but only after writing it hundreds of times. As in
  // Brent's method, each container is compared with the one at the last depth that is a power of 2.
  struct Nesting {
    unsigned depth = 0;
    PyObject* ancestor = nullptr;
  };

  static constexpr size_t kItemSize = 8;

  [[gnu::always_inline]] void write(PyObject* value, Nesting nesting) {
    const PyTypeObject* const type = Py_TYPE(value);
    if (PyUnicode_Check(value)) {
      const std::string_view text = utf8_of(value);
      must(canon_write_string(writer_, text.data(), text.size()));
    } else if (type == &PyFloat_Type) {
      must(canon_write_float(writer_, PyFloat_AS_DOUBLE(value)));
    } else if (type == &PyBool_Type) {
      must(canon_write_bool(writer_, value == Py_True));
    } else if (PyLong_Check(value)) {
      int overflow = 0;
      const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
      if (overflow != 0) refuse_int();
      must(canon_write_int(writer_, number));
    } else if (value == Py_None) {
      must(canon_write_null(writer_));
    } else if (PyDict_Check(value)) {
      write_map(value, enter(value, nesting));
    } else if (PyList_Check(value) || PyTuple_Check(value)) {
      write_array(value, enter(value, nesting));
    } else {
      write_rare(value);
    }
  }

  Nesting enter(PyObject* container, Nesting outer) {
    if (container == outer.ancestor) refuse_value(CANON_TOO_DEEP, "the value contains itself");
    const bool at_power_of_2 = ((outer.depth + 1) & outer.depth) == 0;
    return {outer.depth + 1, at_power_of_2 ? container : outer.ancestor};
  }

  [[gnu::noinline]] void write_array(PyObject* sequence, Nesting nesting) {
    must(canon_write_begin_array(writer_));
    PyObject** const items = PySequence_Fast_ITEMS(sequence);
    const Py_ssize_t count = PySequence_Fast_GET_SIZE(sequence);
    size_ += count * kItemSize;
    for (Py_ssize_t i = 0; i < count; ++i) write(items[i], nesting);
    must(canon_write_end_array(writer_));
  }

  [[gnu::noinline]] void write_map(PyObject* dict, Nesting nesting) {
    must(canon_write_begin_map(writer_));
    const Py_ssize_t count = PyDict_GET_SIZE(dict);
    size_ += count * 2 * kItemSize;
    PyObject* key = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t i = 0, place = 0; i < count && PyDict_Next(dict, &place, &key, &value); ++i) {
      if (!PyUnicode_Check(key)) refuse_type("a key must be str, not %s (at %s)", key);
      const std::string_view name = utf8_of(key);
      must(canon_write_key(writer_, name.data(), name.size()));
      write(value, nesting);
    }
    must(canon_write_end_map(writer_));
  }

  [[gnu::noinline]] void write_rare(PyObject* value) {
    if (PyBytes_Check(value)) {
      write_bytes(content_of_bytes(value));
    } else if (PyByteArray_Check(value)) {
      write_bytes({PyByteArray_AS_STRING(value), static_cast<size_t>(PyByteArray_GET_SIZE(value))});
    } else if (PyMemoryView_Check(value)) {
      if (!shows_bytes(value)) refuse_type("a %s must be a flat run of bytes (at %s)", value);
      write_bytes(content_of_bytes(own(PyBytes_FromObject(value)).get()));
    } else if (PyFloat_Check(value)) {
      must(canon_write_float(writer_, PyFloat_AS_DOUBLE(value)));
    } else {
      refuse_type("cannot encode a value of type %s (at %s)", value);
    }
  }

  void write_bytes(std::string_view content) {
    size_ += content.size();
    must(canon_write_bytes(writer_, content.data(), content.size()));
  }

  [[gnu::always_inline]] std::string_view utf8_of(PyObject* text) {
    const std::string_view content =
        PyUnicode_IS_COMPACT_ASCII(text) ? content_of_ascii(text) : converted(text);
    size_ += content.size();
    return content;
  }

  std::string_view converted(PyObject* text) {
    Py_ssize_t size = 0;
    if (const char* const data = PyUnicode_AsUTF8AndSize(text, &size)) {
      return {data, static_cast<size_t>(size)};
    }
    if (!PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) throw Raised();
    PyErr_Clear();
    refuse_value(CANON_TEXT_SURROGATE, "the string has a lone surrogate");
  }

  void must(canon_status status) {
    if (status != CANON_OK) [[unlikely]]
      refuse_value(status, nullptr);
  }

  // Fails the writer, if it has not failed by itself, to learn where it is.
  canon_explanation stop(canon_status status) {
    canon_explanation why{};
    if (canon_writer_fail(writer_, status) == CANON_OUT_OF_MEMORY ||
        canon_writer_explain(writer_, &why) != CANON_OK) {
      throw std::bad_alloc();
    }
    return why;
  }

  [[noreturn, gnu::cold]] void refuse_value(canon_status status, const char* cause) {
    const canon_explanation why = stop(status);
    throw Refusal{status, cause != nullptr ? cause : why.cause, why.path};
  }

  [[noreturn, gnu::cold]] void refuse_type(const char* format, PyObject* value) {
    raise(PyExc_TypeError, format, Py_TYPE(value)->tp_name, stop(CANON_WRONG_TYPE).path);
  }

  [[noreturn, gnu::cold]] void refuse_int() {
    raise(PyExc_OverflowError, "the integer does not fit in 64 signed bits (at %s)",
          stop(CANON_OUT_OF_RANGE).path);
  }

  Scratch& scratch_;
  canon_writer* const writer_;
  size_t size_ = 0;
};

}  // namespace

size_t write_value(PyObject* value, Scratch& scratch) {
  return Encoder(scratch).write_document(value);
}

}  // namespace bxm_canon
