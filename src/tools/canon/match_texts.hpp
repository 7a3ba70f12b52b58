// Finding the text that a part of a value was parsed from.
#pragma once

#include <canon/view.hpp>

#include <vector>

namespace canon::cli {

// The text of each of `matches`, which lie in `value`, which was parsed from `text`.
std::vector<std::string_view> match_texts(std::string_view text, View value,
                                          std::span<const View> matches);

}  // namespace canon::cli
