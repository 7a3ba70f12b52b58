// Path arguments, compiled.
#pragma once

#include "python.hpp"

namespace bxm_canon {

// It remembers the last paths, since a program tends to pass the same ones with every record.
class PathCache {
 public:
  // `argument` is one path or an iterable of them. Null for none. Valid until the next call.
  const canon_paths* compile(PyObject* argument);

  // The same, for paths to leave out.
  const canon_paths* compile_without(PyObject* argument);

  // For the paths that compile_without gave last.
  canon_matcher* matcher() { return matcher_.get(); }

  // Roughly the memory that it holds.
  [[nodiscard]] size_t size() const { return size_; }

 private:
  [[nodiscard]] bool holds(std::span<PyObject* const> texts) const;
  void replace(Ref texts);

  Ref texts_;  // a tuple of str
  Handle<canon_paths> paths_{nullptr, canon_paths_free};
  Handle<canon_matcher> matcher_{nullptr, canon_matcher_free};
  size_t size_ = 0;
};

}  // namespace bxm_canon
