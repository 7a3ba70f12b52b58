// The module's functions.
#pragma once

#include "python.hpp"
#include "scratch.hpp"
#include "strings.hpp"

namespace bxm_canon {

// What the module keeps between calls. The GIL guards it.
struct State {
  Ref error_type;
  ScratchPool scratch;
  KeyCache keys;
};

// The arguments of a call, as METH_FASTCALL gives them.
struct Call {
  State& state;
  PyObject* const* arguments;  // the positional ones, then one for each keyword
  Py_ssize_t positional;
  PyObject* keywords;  // a tuple of names, or null
};

// Each throws Raised, Refusal or std::bad_alloc. module.cpp says what they do.
Ref encode(const Call& call);
Ref decode(const Call& call);
Ref check(const Call& call);
Ref is_canonical(const Call& call);
Ref from_text(const Call& call);
Ref to_text(const Call& call);
Ref fmt(const Call& call);
Ref jcs(const Call& call);
Ref diff_text(const Call& call);
Ref hash(const Call& call);
Ref fingerprint(const Call& call);
Ref hash_value(const Call& call);
Ref hash_text(const Call& call);
Ref hash_lines(const Call& call);

}  // namespace bxm_canon
