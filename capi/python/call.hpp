// One call of a module function: its arguments, and what it borrows from the module.
#pragma once

#include <algorithm>
#include <bitset>
#include <ranges>

#include "python.hpp"
#include "scratch.hpp"

namespace bxm_canon {

// Every parameter that any function has. A name means the same in all of them.
enum Parameter : uint8_t {
  kObj,
  kData,
  kText,
  kA,
  kB,
  kPath,
  kOffset,
  kLine,
  kPretty,
  kForm,
  kWithout,
  kDefault,
  kRoundInts,
  kStrictJson,
  kExactFloats,
  kThreads
};
inline constexpr auto kParameterNames = std::to_array<std::string_view>(
    {"obj", "data", "text", "a", "b", "path", "offset", "line", "pretty", "form", "without",
     "default", "round_ints", "strict_json", "exact_floats", "threads"});

// A function's parameters, read at compile time from the line that help() shows.
struct Signature {
  std::array<Parameter, 3> positional{};
  Py_ssize_t positional_count = 0;
  Py_ssize_t required_count = 0;
  std::bitset<kParameterNames.size()> accepted;

  // `list` is like "text, pretty=False, *, without=()".
  consteval Signature(const char* list) {  // NOLINT(google-explicit-constructor)
    bool by_position = true;
    for (const auto piece : std::views::split(std::string_view(list), std::string_view(", "))) {
      const std::string_view item(piece);
      if (item == "*") {
        by_position = false;
        continue;
      }
      const auto parameter = static_cast<Parameter>(
          std::ranges::find(kParameterNames, item.substr(0, item.find('='))) -
          kParameterNames.begin());
      accepted.set(parameter);
      if (by_position) positional.at(positional_count++) = parameter;
      if (!item.contains('=')) ++required_count;
    }
  }
};

// What the module keeps between calls. Only the pool changes.
struct State {
  Ref error_type;
  Ref plan_for;                                             // of _objects.py
  Ref unmapped_type;                                        // likewise
  std::array<Ref, kParameterNames.size()> parameter_names;  // interned
  ScratchPool pool;
};

// The arguments as METH_FASTCALL gives them.
struct FastArguments {
  PyObject* const* values;  // the positional ones, then one for each keyword
  Py_ssize_t positional_count;
  PyObject* keywords;  // a tuple of names, or null
};

class Call {
 public:
  Call(State& state, const char* name, const Signature& signature, FastArguments arguments)
      : state_(state), name_(name) {
    has_options_ =
        arguments.keywords != nullptr || arguments.positional_count != signature.required_count;
    const Py_ssize_t count = std::min(arguments.positional_count, signature.positional_count);
    for (Py_ssize_t i = 0; i < count; ++i) given_[signature.positional[i]] = arguments.values[i];
    if (has_options_) bind_the_rest(signature, arguments);
  }

  // Null if it was not given.
  PyObject* operator[](Parameter parameter) const { return given_[parameter]; }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const char* name() const { return name_; }

  Scratch& scratch() {
    if (!scratch_) scratch_ = state_.pool.lend();
    return *scratch_;
  }

  // `flags` and what the optional arguments add to them. Valid for the call.
  canon_options options(uint32_t flags = 0) {
    return has_options_ ? read_options(flags) : canon_options{flags, 1, nullptr};
  }

  // Comes only after success. A call that failed may have grown its scratch by any amount and left
  // it half used, so that one is freed.
  void finish() {
    if (scratch_) state_.pool.offer(scratch_);
  }

 private:
  void bind_the_rest(const Signature& signature, FastArguments arguments);
  [[nodiscard]] size_t parameter_named(PyObject* keyword) const;
  canon_options read_options(uint32_t flags);

  State& state_;
  const char* name_;
  bool has_options_;
  std::array<PyObject*, kParameterNames.size()> given_{};
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace bxm_canon
