// Python's C API in C++ terms: owned references, exceptions, and work without the GIL.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <canon/canon.h>

#include <memory>
#include <string_view>
#include <thread>

namespace bxm_canon {

// Thrown when Python's error indicator has been set.
struct Raised {};

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Ref = std::unique_ptr<PyObject, Release>;

// Takes the result of a function that returns a new reference, or null after an error.
inline Ref own(PyObject* object) {
  if (object == nullptr) throw Raised();
  return Ref(object);
}

inline Ref share(PyObject* object) { return Ref(Py_NewRef(object)); }

template <class... Arguments>
[[noreturn]] void raise(PyObject* type, const char* format, Arguments... arguments) {
  PyErr_Format(type, format, arguments...);
  throw Raised();
}

inline std::string_view content_of_bytes(PyObject* bytes) {
  return {PyBytes_AS_STRING(bytes), static_cast<size_t>(PyBytes_GET_SIZE(bytes))};
}

// For a str that is PyUnicode_IS_COMPACT_ASCII.
inline char* ascii_of(PyObject* text) {
  return reinterpret_cast<char*>(reinterpret_cast<PyASCIIObject*>(text) + 1);
}
inline std::string_view content_of_ascii(PyObject* text) {
  return {ascii_of(text), static_cast<size_t>(PyUnicode_GET_LENGTH(text))};
}

// As Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack. Our
// destructors need the GIL, so the thread sleeps until the process ends, as it does from 3.14 on.
inline void take_gil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

// Lets other threads run during `job`, if it has enough bytes to work on: taking the GIL back can
// mean a wait of milliseconds. The job must not throw or touch Python's objects.
template <class Job>
auto unlocked(size_t size, Job job) {
  constexpr size_t kWorthReleasing = 32 << 10;
  if (size < kWorthReleasing) return job();
  PyThreadState* const thread = PyEval_SaveThread();
  const auto result = [&]() noexcept { return job(); }();
  take_gil(thread);
  return result;
}

}  // namespace bxm_canon
