// The vectors and the specification, as files inside the program.
#pragma once

#include <canon/options.hpp>

#include <string_view>
#include <vector>

namespace canon::conform {

std::vector<std::string_view> built_in_vectors(Form form);

// What the specification calls a rule such as "B3"; empty if it has no such rule. The titles lie in
// memory in the specification's order.
std::string_view rule_title(std::string_view rule);

}  // namespace canon::conform
