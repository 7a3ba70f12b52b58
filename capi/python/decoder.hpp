// Python's objects from the tokens of canon_visit.
#pragma once

#include "python.hpp"
#include "strings.hpp"

namespace bxm_canon {

Ref read_value(std::string_view data, KeyCache& keys);

}  // namespace bxm_canon
