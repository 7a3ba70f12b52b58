// A failed case in words.
#pragma once

#include "tools/conform/run.hpp"

namespace canon::conform {

// What a command that repeats one case is made of.
struct Invocation {
  std::vector<std::string> options;  // of conform
  std::vector<std::string> adapter;
  bool batch;
};

// Indented lines with the input, both answers, where they part and how to repeat the case. They are
// UTF-8 and safe on a terminal, whatever the adapter printed.
std::string describe_failure(const Outcome& outcome, const Invocation& invocation);

// The words as a shell reads them back.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace canon::conform
