// Matching the items of two arrays by their content, in time that stays near linear.
#pragma once

#include <canon/view.hpp>

#include <vector>

namespace canon::cli {

struct ItemPair {
  std::size_t a;
  std::size_t b;
};

// Items that correspond, with both indexes rising. The others were removed or added. Equal items
// are paired first: as many as can be, unless hundreds have moved. Between those, as many more are
// paired as can be, so that an item that has changed meets its old self.
std::vector<ItemPair> align(std::span<const View> a, std::span<const View> b);

}  // namespace canon::cli
