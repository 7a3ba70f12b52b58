// Python's C API in C++ terms: owned references, exceptions, and work without the GIL.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <canon/canon.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <span>
#include <string_view>

namespace bxm_canon {

// Thrown when Python's error indicator has been set.
struct Raised {};

// Wraps a call that takes the GIL or may run Python code. As Python exits, it ends a daemon thread
// that asks for the GIL by unwinding its stack. Our destructors need the GIL, so the thread sleeps
// until the process ends, as it does from 3.14 on.
template <class Call>
[[gnu::always_inline]] inline auto enter_python(Call call) {
  try {
    return call();
  } catch (...) {
    for (;;) pause();
  }
}

struct Release {
  void operator()(PyObject* object) const {
    enter_python([object] { Py_DECREF(object); });
  }
};
using Ref = std::unique_ptr<PyObject, Release>;

// Takes the result of a function that returns a new reference, or null after an error.
inline Ref own(PyObject* object) {
  if (object == nullptr) throw Raised();
  return Ref(object);
}

inline Ref share(PyObject* object) { return Ref(Py_NewRef(object)); }

// Null if the function raised.
template <class... Objects>
Ref try_call(PyObject* function, Objects... objects) {
  const std::array<PyObject*, sizeof...(objects)> arguments{objects...};
  return Ref(enter_python(
      [&] { return PyObject_Vectorcall(function, arguments.data(), arguments.size(), nullptr); }));
}

inline Ref tuple_of(PyObject* iterable) {
  return own(enter_python([iterable] { return PySequence_Tuple(iterable); }));
}

template <class... Arguments>
[[noreturn]] void raise(PyObject* type, const char* format, Arguments... arguments) {
  enter_python([&] { PyErr_Format(type, format, arguments...); });
  throw Raised();
}

// Clears the error indicator, and gives the exception that it held.
inline Ref take_exception() {
  PyObject* type = nullptr;
  PyObject* exception = nullptr;
  PyObject* traceback = nullptr;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  const std::array<Ref, 2> parts{Ref(type), Ref(traceback)};
  if (traceback != nullptr) PyException_SetTraceback(exception, traceback);
  return Ref(exception);
}

inline std::string_view chars_of(canon_bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}

inline std::string_view content_of_bytes(PyObject* bytes) {
  return {PyBytes_AS_STRING(bytes), static_cast<size_t>(PyBytes_GET_SIZE(bytes))};
}

inline std::span<PyObject* const> items_of(PyObject* list_or_tuple) {
  return {PySequence_Fast_ITEMS(list_or_tuple), static_cast<size_t>(Py_SIZE(list_or_tuple))};
}

// For a str that is PyUnicode_IS_COMPACT_ASCII.
inline char* ascii_of(PyObject* text) {
  return reinterpret_cast<char*>(reinterpret_cast<PyASCIIObject*>(text) + 1);
}
inline std::string_view content_of_ascii(PyObject* text) {
  return {ascii_of(text), static_cast<size_t>(PyUnicode_GET_LENGTH(text))};
}

// Keeps other threads from changing an object. Where there is a GIL, that does it.
class ObjectLock {
 public:
#ifdef Py_GIL_DISABLED
  explicit ObjectLock(PyObject* object) { PyCriticalSection_Begin(&section_, object); }
  ~ObjectLock() { PyCriticalSection_End(&section_); }

 private:
  PyCriticalSection section_;
#else
  explicit ObjectLock(PyObject* /*object*/) {}
#endif
};

// Lets other threads run during `job`, if it has enough bytes to work on: taking the GIL back can
// mean a wait of milliseconds. The job must not throw or touch Python's objects.
template <class Job>
auto unlocked(size_t size, Job job) {
  constexpr size_t kWorthReleasing = 32 << 10;
  if (size < kWorthReleasing) return job();
  PyThreadState* const thread = PyEval_SaveThread();
  const auto result = [&]() noexcept { return job(); }();
  enter_python([thread] { PyEval_RestoreThread(thread); });
  return result;
}

// For a library call that can only run out of memory.
inline void must_fit(canon_status status) {
  if (status != CANON_OK) throw std::bad_alloc();
}

// One of the library's objects, with the function that frees it.
template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

}  // namespace bxm_canon
