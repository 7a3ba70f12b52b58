// The vectors and the specification, as files inside the program.
#pragma once

#include <array>
#include <string_view>

namespace canon::conform {

std::array<std::string_view, 3> built_in_vectors();

// What the specification calls a rule such as "B3"; empty if it has no such rule. The titles lie in
// memory in the specification's order.
std::string_view rule_title(std::string_view rule);

}  // namespace canon::conform
