// Where two values differ.
#pragma once

#include <canon/view.hpp>

#include <functional>
#include <string>
#include <vector>

namespace canon::inline CANON_ABI {

struct Change {
  std::string path;            // as View::at_path reads it
  std::optional<View> before;  // none if the value was added
  std::optional<View> after;   // none if the value was removed

  // `~ $.n 3 -> 4`, `- $.tags[1] "b"` or `+ $["a key"] null`
  [[nodiscard]] CANON_API std::string line() const;
};

// What turns `a` into `b`; empty exactly when they are equal. Arrays compare by index. In a map
// the keys of `a` come first, then the added ones.
CANON_API Result<std::vector<Change>> diff(View a, View b) noexcept;

// The same, one at a time, so that memory does not grow with their number. Throws std::bad_alloc,
// and whatever `visit` does.
CANON_API void for_each_change(View a, View b, const std::function<void(const Change&)>& visit);

}  // namespace canon::inline CANON_ABI
