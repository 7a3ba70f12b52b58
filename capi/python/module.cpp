// The extension module: its table of functions, its state, and the way from C++ back to Python.
#include "functions.hpp"
#include "refusal.hpp"

namespace bxm_canon {
namespace {

State*& state_of(PyObject* module) { return *static_cast<State**>(PyModule_GetState(module)); }

// Null, with Python's error set, if the job throws.
template <class Job>
PyObject* guarded(Job job) {
  try {
    return job().release();
  } catch (const Raised&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  }
}

template <Ref (*Function)(const Call&)>
PyObject* entry(PyObject* module, PyObject* const* arguments, Py_ssize_t positional,
                PyObject* keywords) {
  State& state = *state_of(module);
  return guarded([&] {
    try {
      return Function({state, arguments, positional, keywords});
    } catch (const Refusal& refusal) {
      set_error(state.error_type.get(), refusal);
      return Ref();
    }
  });
}

template <Ref (*Function)(const Call&)>
PyMethodDef row(const char* name, const char* doc) {
  const auto untyped = reinterpret_cast<void (*)()>(entry<Function>);
  return {name, reinterpret_cast<PyCFunction>(untyped), METH_FASTCALL | METH_KEYWORDS, doc};
}

std::array functions{
    row<encode>("encode", "encode(obj)\n--\n\nThe Canon bytes of a value."),
    row<decode>("decode", "decode(data)\n--\n\nThe value of Canon bytes."),
    row<check>("check", "check(data)\n--\n\nRaise CanonError unless the bytes are canonical."),
    row<is_canonical>("is_canonical", "is_canonical(data)\n--\n\nWhether the bytes are canonical."),
    row<from_text>("from_text", "from_text(text)\n--\n\nThe Canon bytes of JSON text."),
    row<to_text>("to_text", "to_text(data, pretty=False)\n--\n\nCanon bytes as normal text."),
    row<fmt>("fmt", "fmt(text, pretty=False)\n--\n\nJSON text as normal text."),
    row<jcs>("jcs",
             "jcs(text, *, round_ints=False)\n--\n\n"
             "JSON text in the form of RFC 8785, as UTF-8 bytes.\n\n"
             "An integer that the RFC would spell as another is refused, unless round_ints."),
    row<diff_text>(
        "diff_text",
        "diff_text(a, b)\n--\n\nWhat turns one JSON text into another, a line a change."),
    row<hash>("hash",
              "hash(data, *, without=())\n--\n\n"
              "The SHA-256 of Canon bytes, which are checked, in hex.\n\n"
              "without names parts to leave out, by paths such as '$.signature'."),
    row<hash_value>("hash_value", "hash_value(obj, *, without=())\n--\n\nhash(encode(obj))."),
    row<hash_text>("hash_text", "hash_text(text, *, without=())\n--\n\nhash(from_text(text))."),
    row<hash_lines>("hash_lines",
                    "hash_lines(text, *, without=())\n--\n\n"
                    "The hash of each record in JSON Lines. Blank lines are not records."),
    row<fingerprint>("fingerprint",
                     "fingerprint(data, *, without=())\n--\n\n"
                     "The XXH3-128 of Canon bytes, which are checked, in hex.\n\n"
                     "It is for tables, not signatures: collisions can be made on purpose."),
    PyMethodDef{}};

int start(PyObject* module) {
  const Ref started(guarded([&] {
    const State* const state = state_of(module) = new State{new_error_type(), {}, {}};
    if (PyModule_AddObjectRef(module, "CanonError", state->error_type.get()) != 0 ||
        PyModule_AddStringConstant(module, "__version__", canon_version()) != 0) {
      throw Raised();
    }
    return share(module);
  }));
  return started ? 0 : -1;
}

void end(void* module) { delete state_of(static_cast<PyObject*>(module)); }

std::array slots{PyModuleDef_Slot{Py_mod_exec, reinterpret_cast<void*>(start)}, PyModuleDef_Slot{}};

PyModuleDef definition{.m_base = PyModuleDef_HEAD_INIT,
                       .m_name = "bxm_canon._native",
                       .m_doc = nullptr,
                       .m_size = sizeof(void*),
                       .m_methods = functions.data(),
                       .m_slots = slots.data(),
                       .m_traverse = nullptr,
                       .m_clear = nullptr,
                       .m_free = end};

}  // namespace
}  // namespace bxm_canon

PyMODINIT_FUNC PyInit__native() { return PyModuleDef_Init(&bxm_canon::definition); }
