#include "paths.hpp"

#include <algorithm>
#include <vector>

#include "input.hpp"
#include "refusal.hpp"

namespace bxm_canon {
namespace {

[[noreturn]] void refuse_path(PyObject* path, const std::string& cause) {
  const Ref shown = own(enter_python([path] { return PyObject_ASCII(path); }));
  throw Refusal{CANON_BAD_PATH,
                "cannot use " + std::string(Input::of_text(shown.get())) + ": " + cause};
}

}  // namespace

const canon_paths* PathCache::compile(PyObject* argument) {
  if (argument == nullptr || argument == Py_None) return nullptr;
  if (PyUnicode_Check(argument)) {
    if (!holds({&argument, 1})) replace(own(PyTuple_Pack(1, argument)));
  } else if (argument != texts_.get()) {
    Ref texts = tuple_of(argument);
    if (items_of(texts.get()).empty()) return nullptr;
    if (!holds(items_of(texts.get()))) replace(std::move(texts));
  }
  return paths_.get();
}

const canon_paths* PathCache::compile_without(PyObject* argument) {
  const canon_paths* const paths = compile(argument);
  if (paths != nullptr && !matcher_) {
    const canon_status status = canon_matcher_start(paths, std::out_ptr(matcher_), nullptr);
    if (status == CANON_BAD_PATH) {
      throw Refusal{status, "cannot leave out '$', which is the whole value"};
    }
    must_fit(status);
  }
  return paths;
}

bool PathCache::holds(std::span<PyObject* const> texts) const {
  return texts_ && std::ranges::equal(texts, items_of(texts_.get()), [](PyObject* a, PyObject* b) {
           return a == b || (PyUnicode_Check(a) && PyUnicode_Compare(a, b) == 0);
         });
}

void PathCache::replace(Ref texts) {
  constexpr size_t kSizeForByte = 16;
  const auto objects = items_of(texts.get());
  std::vector<Input> spellings;
  std::vector<const char*> terminated;
  size_t size = 0;
  for (PyObject* const path : objects) {
    if (!PyUnicode_Check(path)) {
      raise(PyExc_TypeError, "a path must be str, not %s", Py_TYPE(path)->tp_name);
    }
    // Both a str and a bytes object have a NUL after their content.
    const Input& text = spellings.emplace_back(Input::of_text(path));
    if (text.contains('\0')) refuse_path(path, R"(write a NUL as \u0000, in a quoted name)");
    terminated.push_back(text.data());
    size += kSizeForByte * text.size();
  }
  canon_paths* paths = nullptr;
  canon_error error{};
  if (canon_paths_compile(terminated.data(), terminated.size(), &paths, &error) != CANON_OK) {
    if (error.status == CANON_OUT_OF_MEMORY) throw std::bad_alloc();
    const size_t index = error.offset;
    canon_check_path(terminated[index], spellings[index].size(), &error);
    refuse_path(objects[index], explained(error, spellings[index]).cause);
  }
  matcher_.reset();
  paths_.reset(paths);
  size_ = size;
  texts_ = std::move(texts);
}

}  // namespace bxm_canon
