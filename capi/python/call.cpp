#include "call.hpp"

#include <limits>

namespace bxm_canon {
namespace {

constexpr auto kSwitches = std::to_array<std::pair<Parameter, uint32_t>>({
    {kPretty, CANON_PRETTY},
    {kRoundInts, CANON_ROUND_INTS},
    {kStrictJson, CANON_STRICT_JSON},
    {kExactFloats, CANON_EXACT_FLOATS},
});

constexpr auto kForms = std::to_array<std::pair<const char*, uint32_t>>(
    {{"jcs", CANON_JCS}, {"matrix", CANON_MATRIX}, {"tuf", CANON_TUF}, {"canon", 0}});

bool is_true(PyObject* argument) {
  const int truth = enter_python([argument] { return PyObject_IsTrue(argument); });
  if (truth < 0) throw Raised();
  return truth != 0;
}

uint32_t flag_of_form(PyObject* form) {
  if (!PyUnicode_Check(form)) {
    raise(PyExc_TypeError, "form must be str, not %s", Py_TYPE(form)->tp_name);
  }
  for (const auto& [name, flag] : kForms) {
    if (PyUnicode_CompareWithASCIIString(form, name) == 0) return flag;
  }
  raise(PyExc_ValueError, "form must be 'canon', 'jcs', 'matrix' or 'tuf', not %R", form);
}

uint32_t thread_count(PyObject* argument) {
  const Py_ssize_t count =
      enter_python([argument] { return PyNumber_AsSsize_t(argument, nullptr); });
  if (count == -1 && PyErr_Occurred() != nullptr) throw Raised();
  if (count < 1) raise(PyExc_ValueError, "threads must be 1 or more");
  return static_cast<uint32_t>(std::min<size_t>(count, std::numeric_limits<uint32_t>::max()));
}

}  // namespace

// Python's own parser wants a tuple and a dict, which take longer to make than a small hash does.
void Call::bind_the_rest(const Signature& signature, FastArguments arguments) {
  if (arguments.positional_count > signature.positional_count) {
    raise(PyExc_TypeError, "%s() takes at most %zd by position, but got %zd arguments", name_,
          signature.positional_count, arguments.positional_count);
  }
  if (arguments.keywords != nullptr) {
    PyObject* const* value = arguments.values + arguments.positional_count;
    for (PyObject* const keyword : items_of(arguments.keywords)) {
      const size_t parameter = parameter_named(keyword);
      if (parameter == kParameterNames.size() || !signature.accepted[parameter]) {
        raise(PyExc_TypeError, "%s() got an unexpected keyword argument %R", name_, keyword);
      }
      if (given_[parameter] != nullptr) {
        raise(PyExc_TypeError, "%s() got multiple values for argument %R", name_, keyword);
      }
      given_[parameter] = *value++;
    }
  }
  for (const Parameter required : std::span(signature.positional).first(signature.required_count)) {
    if (given_[required] == nullptr) {
      raise(PyExc_TypeError, "%s() is missing the argument %R", name_,
            state_.parameter_names[required].get());
    }
  }
}

size_t Call::parameter_named(PyObject* keyword) const {
  const auto& names = state_.parameter_names;
  auto found = std::ranges::find(names, keyword, &Ref::get);
  if (found == names.end()) {
    found = std::ranges::find_if(
        names, [keyword](const Ref& name) { return PyUnicode_Compare(name.get(), keyword) == 0; });
  }
  return found - names.begin();
}

canon_options Call::read_options(uint32_t flags) {
  canon_options options{flags, 1, nullptr};
  for (const auto& [parameter, flag] : kSwitches) {
    if (given_[parameter] != nullptr && is_true(given_[parameter])) options.flags |= flag;
  }
  const uint32_t form = given_[kForm] != nullptr ? flag_of_form(given_[kForm]) : 0;
  options.flags |= form;
  if ((options.flags & CANON_PRETTY) != 0 && form != 0) {
    raise(PyExc_ValueError, "pretty needs form='canon': the other forms have no white space");
  }
  if ((options.flags & (CANON_ROUND_INTS | CANON_JCS)) == CANON_ROUND_INTS) {
    raise(PyExc_ValueError, "round_ints needs form='jcs'");
  }
  if (given_[kThreads] != nullptr) options.threads = thread_count(given_[kThreads]);
  if (given_[kWithout] != nullptr) {
    options.without = scratch().paths.compile_without(given_[kWithout]);
  }
  return options;
}

}  // namespace bxm_canon
