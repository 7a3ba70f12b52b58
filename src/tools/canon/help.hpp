// The help pages, made from the descriptions of the commands.
#pragma once

#include <string>

#include "tools/canon/command.hpp"

namespace canon::cli {

std::string overview();
std::string help_page(const Command& command);

}  // namespace canon::cli
