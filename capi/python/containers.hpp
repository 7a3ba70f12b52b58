// The containers that a walk through Python's objects is inside.
#pragma once

#include <algorithm>
#include <vector>

#include "python.hpp"

// PyDict_Next costs as much as writing the entry does, so where the table's layout is known to
// suit, it is read through CPython's own description of it.
#if PY_VERSION_HEX >= 0x030b0000 && PY_VERSION_HEX < 0x03100000 && !defined(Py_GIL_DISABLED)
#define CANON_DICTS_IN_PLACE
#define Py_BUILD_CORE
#include <internal/pycore_dict.h>
#undef Py_BUILD_CORE
#endif

namespace bxm_canon {

using Children = std::span<PyObject* const>;

inline bool is_dict(PyObject* object) {
#ifdef PyAnyDict_Check
  return PyAnyDict_Check(object);
#else
  return PyDict_Check(object);
#endif
}

// A container's children are its items, or its keys and values in turn. A deleted entry has a null
// value. They are read where they lie, without references, for as long as nothing can change them.
struct Container {
  PyObject* const* next = nullptr;
  PyObject* const* end = nullptr;
  bool is_map = false;
  bool is_matching = false;      // whether a path to leave out goes on inside it
  size_t count = 0;              // of an array
  PyObject* ancestor = nullptr;  // for finding cycles
  std::vector<PyObject*> copy;   // references to the children, once they could change

  void read(Children children) {
    next = children.data();
    end = next + children.size();
  }

  void keep(PyObject* child) {
    copy.push_back(child);
    Py_XINCREF(child);
  }

  void read_copy_of(Children children) {
    copy.assign(children.begin(), children.end());
    for (PyObject* const child : copy) Py_XINCREF(child);
    read(copy);
  }

  void release_copy() {
    for (PyObject* const child : copy) {
      if (child != nullptr) Release()(child);
    }
    copy.clear();
  }

  [[gnu::always_inline]] void read_sequence(PyObject* sequence) {
#ifdef Py_GIL_DISABLED
    const ObjectLock lock(sequence);
    read_copy_of(items_of(sequence));
#else
    read(items_of(sequence));
#endif
    count = end - next;
  }

  [[gnu::always_inline]] void read_dict(PyObject* dict) {
#ifdef CANON_DICTS_IN_PLACE
    static_assert(sizeof(PyDictUnicodeEntry) == 2 * sizeof(PyObject*) &&
                  offsetof(PyDictUnicodeEntry, me_key) == 0);
    PyDictKeysObject* const table = reinterpret_cast<PyDictObject*>(dict)->ma_keys;
    if (table->dk_kind == DICT_KEYS_UNICODE) [[likely]] {
      return read({reinterpret_cast<PyObject* const*>(DK_UNICODE_ENTRIES(table)),
                   2 * static_cast<size_t>(table->dk_nentries)});
    }
#endif
    read_copy_of_dict(dict);
  }

  [[gnu::noinline]] void read_copy_of_dict(PyObject* dict) {
    const ObjectLock lock(dict);
    PyObject* key = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t place = 0; PyDict_Next(dict, &place, &key, &value) != 0;) {
      keep(key);
      keep(value);
    }
    read(copy);
  }
};

// It is on the heap, so that depth costs no C stack.
class ContainerStack {
 public:
  // Its first container stands for the document, and has the root as its one child.
  Container* bottom() { return containers_.data(); }

  // Comes before any Python code runs, which could change or free what is read in place. Each
  // container up to `top` then holds the child that is being written, and those after it.
  void pin_up_to(Container* top) {
    for (Container* open = top; open != bottom() && !is_pinned(open); --open) {
      if (!open->copy.empty()) continue;
      const size_t current = open->is_map ? 2 : 1;
      open->read_copy_of({open->next - current, open->end});
      open->next += current;
    }
    pinned_ = top - bottom();
  }

  // Comes as the innermost container ends, if it has a copy.
  void release(Container* top) {
    pinned_ = std::min(pinned_, top - bottom() - 1);
    top->release_copy();
  }

  ~ContainerStack() {
    for (Container& open : containers_) open.release_copy();
  }

 private:
  bool is_pinned(const Container* open) { return open - bottom() <= pinned_; }

  // The last is filled before the writer refuses it.
  std::array<Container, 1 + CANON_MAX_DEPTH + 1> containers_;
  ptrdiff_t pinned_ = 0;  // how many, from the outermost on, are known to have copies
};

}  // namespace bxm_canon
