// The extension module: its table of functions, its state, and the way from C++ back to Python.
#include "functions.hpp"
#include "refusal.hpp"

namespace bxm_canon {
namespace {

struct Function {
  const char* name;
  Signature signature;
  const char* doc;
  Ref (*run)(Call&);
};

template <Ref (*Hash)(Call&, Spelling), Spelling How>
Ref spelling(Call& call) {
  return Hash(call, How);
}

// Python finds a function's signature at the start of its docstring.
#define FUNCTION(name, run, parameters, doc) \
  Function { name, parameters, name "(" parameters ")\n--\n\n" doc, run }
#define HASHES(suffix, run, parameters, doc)                                            \
  FUNCTION("hash" suffix, (spelling<run, Spelling::hex>), parameters, doc ", in hex."), \
      FUNCTION("digest" suffix, (spelling<run, Spelling::raw>), parameters, doc ", as 32 bytes.")
#define FORM "form='canon', without=(), round_ints=False, strict_json=False"
#define READING "exact_floats=False"

constexpr std::array kFunctions{
    FUNCTION("encode", encode, "obj, *, without=(), default=None", "The Canon bytes of a value."),
    FUNCTION("decode", decode, "data", "The value of Canon bytes."),
    FUNCTION("dumps", dumps, "obj, *, pretty=False, " FORM ", default=None",
             "A value as text in a canonical form, in UTF-8 bytes."),
    FUNCTION("loads", loads, "text, *, without=(), strict_json=False, " READING,
             "The value of JSON text."),
    FUNCTION("select", select, "data, path",
             "The values in Canon bytes that a path such as '$.items[*].id' matches."),
    FUNCTION("check", check, "data", "Raise CanonError unless the bytes are canonical."),
    FUNCTION("is_canonical", is_canonical, "data", "Whether the bytes are canonical."),
    FUNCTION("check_form", check_form, "text, *, pretty=False, " FORM,
             "Raise CanonError, at the first byte that differs, unless fmt would change nothing."),
    FUNCTION("is_in_form", is_in_form, "text, *, pretty=False, " FORM,
             "Whether fmt would accept the text and change nothing."),
    FUNCTION("from_text", from_text, "text, *, without=(), strict_json=False, " READING,
             "The Canon bytes of JSON text."),
    FUNCTION("to_text", to_text, "data, pretty=False, *, " FORM,
             "Canon bytes as text in a canonical form."),
    FUNCTION("fmt", fmt, "text, pretty=False, *, " FORM ", " READING,
             "JSON text in a canonical form."),
    FUNCTION("jcs", jcs, "text, *, without=(), round_ints=False, " READING,
             "JSON text in the form of RFC 8785, as UTF-8 bytes.\n\n"
             "An integer that the RFC would spell as another is refused, unless round_ints."),
    HASHES("", hash, "data, *, " FORM,
           "The SHA-256 of Canon bytes, which are checked, or of their text in another form"),
    HASHES("_value", hash_value, "obj, *, " FORM ", default=None",
           "The SHA-256 of a value's Canon bytes, or of its text in another form"),
    HASHES("_text", hash_text, "text, *, " FORM ", " READING ", threads=1",
           "The SHA-256 of JSON text's Canon bytes, or of the text in another form"),
    HASHES("_lines", hash_lines, "text, *, " FORM ", " READING,
           "A list with the hash of each record in JSON Lines"),
    FUNCTION("fingerprint", fingerprint, "data, *, without=()",
             "The XXH3-128 of Canon bytes, which are checked, in hex.\n\n"
             "It is for tables, not signatures: collisions can be made on purpose."),
    FUNCTION("scan_records", scan_records, "text, offset, line, *, " FORM ", " READING,
             "The line numbers, texts and hashes of the records in a block of a file."),
    FUNCTION("changes", changes, "a, b", "The members of each Change between Canon bytes."),
    FUNCTION("change_lines", change_lines, "a, b", "A line for each change between Canon bytes."),
};

#undef READING
#undef FORM
#undef HASHES
#undef FUNCTION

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

PyObject* invoke(const Function& function, State& state, FastArguments arguments) {
  return guarded([&] {
    try {
      Call call(state, function.name, function.signature, arguments);
      Ref result = function.run(call);
      call.finish();
      return result;
    } catch (const Refusal& refusal) {
      set_error(state.error_type.get(), refusal);
      return Ref();
    }
  });
}

template <size_t Index>
PyObject* entry(PyObject* module, PyObject* const* values, Py_ssize_t positional_count,
                PyObject* keywords) {
  return invoke(kFunctions[Index], *state_of(module), {values, positional_count, keywords});
}

auto methods = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array{
      PyMethodDef{kFunctions[Index].name,
                  reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(entry<Index>)),
                  METH_FASTCALL | METH_KEYWORDS, kFunctions[Index].doc}...,
      PyMethodDef{}};
}(std::make_index_sequence<kFunctions.size()>());

int start(PyObject* module) {
  const Ref started(guarded([&] {
    State& state = *(state_of(module) = new State);
    const Ref objects = own(PyImport_ImportModule("bxm_canon._objects"));
    state.plan_for = own(PyObject_GetAttrString(objects.get(), "plan_for"));
    state.unmapped_type = own(PyObject_GetAttrString(objects.get(), "Unmapped"));
    state.error_type = new_error_type();
    std::ranges::transform(
        kParameterNames, state.parameter_names.begin(),
        [](std::string_view name) { return own(PyUnicode_InternFromString(name.data())); });
    if (PyModule_AddObjectRef(module, "CanonError", state.error_type.get()) != 0 ||
        PyModule_AddStringConstant(module, "__version__", canon_version()) != 0) {
      throw Raised();
    }
    return share(module);
  }));
  return started ? 0 : -1;
}

void end(void* module) { delete state_of(static_cast<PyObject*>(module)); }

std::array slots{
    PyModuleDef_Slot{Py_mod_exec, reinterpret_cast<void*>(start)},
#if PY_VERSION_HEX >= 0x030d0000
    PyModuleDef_Slot{Py_mod_multiple_interpreters, Py_MOD_PER_INTERPRETER_GIL_SUPPORTED},
    PyModuleDef_Slot{Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    PyModuleDef_Slot{}};

PyModuleDef definition{.m_base = PyModuleDef_HEAD_INIT,
                       .m_name = "bxm_canon._native",
                       .m_doc = nullptr,
                       .m_size = sizeof(void*),
                       .m_methods = methods.data(),
                       .m_slots = slots.data(),
                       .m_traverse = nullptr,
                       .m_clear = nullptr,
                       .m_free = end};

}  // namespace
}  // namespace bxm_canon

PyMODINIT_FUNC PyInit__native() { return PyModuleDef_Init(&bxm_canon::definition); }
