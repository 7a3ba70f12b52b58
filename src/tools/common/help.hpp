// The help pages, made from the tables of a program.
#pragma once

#include <string>

#include "tools/common/command.hpp"

namespace canon::cli {

std::string overview(const Program& program);
std::string help_page(const Program& program, const Command& command);

}  // namespace canon::cli
