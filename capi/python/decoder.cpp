#include "decoder.hpp"

#include <algorithm>

#include "refusal.hpp"

namespace bxm_canon {
namespace {

// Keys and values wait on a stack until their container ends. So a container is made at its true
// size, and a count that the input only claims costs nothing.
class Decoder {
 public:
  // Before 3.12, making a container can start a collection. New containers cannot be garbage, and
  // looking at them again and again would take most of the time, so the collector is paused.
  explicit Decoder(KeyCache& keys)
      : keys_(keys), collecting_(PY_VERSION_HEX < 0x030c0000 && PyGC_Disable() != 0) {}
  Decoder(const Decoder&) = delete;
  ~Decoder() {
    std::for_each(bottom_, top_, Release());
    if (bottom_ != first_stack_.data()) PyMem_Free(bottom_);
    if (collecting_) PyGC_Enable();
  }

  // Nonzero, with Python's error set, if memory ran out. Each kind of token has a function of its
  // own, so that none saves the registers that only another needs.
  static int visit(void* user, const canon_token* token) {
    Decoder& decoder = *static_cast<Decoder*>(user);
    if (token->role == CANON_TOKEN_KEY) return decoder.take_key(*token);
    if (token->kind == CANON_STRING) return decoder.take_string(*token);
    if (token->kind < CANON_ARRAY) return decoder.take_scalar(*token);
    if (token->role == CANON_TOKEN_END) {
      PyObject** const first = decoder.bottom_ + decoder.starts_[--decoder.depth_];
      return token->kind == CANON_MAP ? decoder.end_map(first) : decoder.end_array(first);
    }
    decoder.starts_[decoder.depth_++] = decoder.top_ - decoder.bottom_;
    return kGoOn;
  }

  Ref result() { return Ref(*--top_); }

 private:
  enum : int { kGoOn, kStop };

  [[gnu::noinline]] int take_key(const canon_token& token) {
    return push(keys_.get(token.data, token.size));
  }

  [[gnu::noinline]] int take_string(const canon_token& token) {
    return push(new_string(token.data, token.size));
  }

  [[gnu::noinline]] int take_scalar(const canon_token& token) {
    if (token.kind == CANON_INT) return push(PyLong_FromLongLong(token.integer));
    if (token.kind == CANON_FLOAT) return push(PyFloat_FromDouble(token.floating));
    if (token.kind == CANON_NULL) return push(Py_NewRef(Py_None));
    if (token.kind == CANON_BOOL) return push(Py_NewRef(token.integer != 0 ? Py_True : Py_False));
    return push(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(token.data),
                                          static_cast<Py_ssize_t>(token.size)));
  }

  [[gnu::noinline]] int end_array(PyObject** first) {
    const Py_ssize_t count = top_ - first;
    PyObject* const list = PyList_New(count);
    if (list == nullptr) return kStop;
    for (Py_ssize_t i = 0; i < count; ++i) PyList_SET_ITEM(list, i, first[i]);
    top_ = first;
    return push(list);
  }

  [[gnu::noinline]] int end_map(PyObject** first) {
    Ref dict(PyDict_New());
    if (!dict) return kStop;
    for (PyObject** entry = first; entry != top_; entry += 2) {
      if (PyDict_SetItem(dict.get(), entry[0], entry[1]) != 0) return kStop;
    }
    std::for_each(first, top_, Release());
    top_ = first;
    return push(dict.release());
  }

  // There is always room for one more.
  int push(PyObject* object) {
    if (object == nullptr) return kStop;
    *top_++ = object;
    return top_ != limit_ ? kGoOn : grow();
  }

  [[gnu::noinline]] int grow() {
    const size_t count = top_ - bottom_;
    const bool is_first = bottom_ == first_stack_.data();
    auto* const larger = static_cast<PyObject**>(
        PyMem_Realloc(is_first ? nullptr : bottom_, 2 * count * sizeof(PyObject*)));
    if (larger == nullptr) {
      PyErr_NoMemory();
      return kStop;
    }
    if (is_first) std::ranges::copy(first_stack_, larger);
    bottom_ = larger;
    top_ = larger + count;
    limit_ = top_ + count;
    return kGoOn;
  }

  KeyCache& keys_;
  const bool collecting_;
  std::array<PyObject*, 256> first_stack_;
  PyObject** bottom_ = first_stack_.data();
  PyObject** top_ = bottom_;
  PyObject** limit_ = bottom_ + first_stack_.size();
  std::array<ptrdiff_t, CANON_MAX_DEPTH> starts_;  // of each open container, on the stack
  size_t depth_ = 0;
};

}  // namespace

Ref read_value(std::string_view data, KeyCache& keys) {
  canon_error error{};
  {
    Decoder decoder(keys);
    const canon_status status =
        canon_visit(data.data(), data.size(), Decoder::visit, &decoder, &error);
    if (status == CANON_OK) return decoder.result();
    if (status == CANON_STOPPED) throw Raised();
  }
  refuse(error, data);
}

}  // namespace bxm_canon
