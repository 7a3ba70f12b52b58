// Cutting parts out of a document. What is left is in order already, so only counts change.
#pragma once

#include <canon/view.hpp>
#include <vector>

#include "wire/scratch.hpp"

namespace canon::inline CANON_ABI::detail {

class Cutter {
 public:
  // The result lies in `buffer`. Throws std::bad_alloc.
  Lookup without(View value, std::span<const std::string_view> paths, ByteScratch& buffer);

 private:
  // Bytes to leave out: a child of `container` or, where that is null, a count to be written anew.
  struct Cut {
    const std::uint8_t* begin;
    const std::uint8_t* end;
    const std::uint8_t* container;
    std::size_t count;
  };

  void keep_outermost();
  void add_counts();

  std::vector<Cut> cuts_;
};

}  // namespace canon::inline CANON_ABI::detail
