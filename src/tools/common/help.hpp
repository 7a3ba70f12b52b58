// The help pages and the man page, made from the tables of a program.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "tools/common/command.hpp"

namespace canon::cli {

std::string overview(const Program& program);
std::string help_page(const Program& program, const Command& command);
std::string man_page(const Program& program);

// "diff [OPTION...] A B"
std::string usage(const Command& command);

// The lines of a text in which each ends in a line feed.
std::vector<std::string_view> lines_of(std::string_view text);

// Escapes a text for roff, a shell or a manifest.
std::string replace_each(std::string_view text,
                         std::initializer_list<std::pair<char, std::string_view>> replacements);

}  // namespace canon::cli
