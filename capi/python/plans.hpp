// How the instances of each class that is not built in become values. _objects.py decides that.
#pragma once

#include <unordered_map>

#include "python.hpp"

namespace bxm_canon {

// The members of _objects.Plan, which explains them. Null stands for None.
struct Plan {
  PyObject* convert = nullptr;
  PyObject* keys = nullptr;
  PyObject* get = nullptr;
  PyObject* fields = nullptr;

  [[nodiscard]] bool is_as_held() const { return convert == nullptr && keys == nullptr; }
};

// What a Plan points to is valid until the next one is added.
class PlanCache {
 public:
  const Plan* find(PyTypeObject* type) {
    if (type != last_type_) {
      const auto found = entries_.find(type);
      if (found == entries_.end()) return nullptr;
      last_type_ = type;
      last_plan_ = &found->second.plan;
    }
    return last_plan_;
  }

  // Runs Python code.
  const Plan* add(PyTypeObject* type, PyObject* plan_for) {
    Ref kept_type = share(reinterpret_cast<PyObject*>(type));
    Ref tuple = own(try_call(plan_for, kept_type.get()).release());
    const auto member = [&](size_t index) {
      PyObject* const item = items_of(tuple.get())[index];
      return item == Py_None ? nullptr : item;
    };
    const Plan plan{member(0), member(1), member(2), member(3)};
    last_type_ = nullptr;
    if (entries_.size() == kMostTypes) entries_.clear();
    return &entries_.emplace(type, Entry{std::move(kept_type), std::move(tuple), plan})
                .first->second.plan;
  }

 private:
  // So that classes which a program makes and drops do not pile up here.
  static constexpr size_t kMostTypes = 1024;

  struct Entry {
    Ref type;
    Ref tuple;
    Plan plan;
  };

  std::unordered_map<PyTypeObject*, Entry> entries_;
  PyTypeObject* last_type_ = nullptr;
  const Plan* last_plan_ = nullptr;
};

}  // namespace bxm_canon
