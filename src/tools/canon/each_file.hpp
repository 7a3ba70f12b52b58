// Commands that take many files, and go on after one that cannot be read.
#pragma once

#include <algorithm>

#include "tools/canon/document.hpp"
#include "tools/canon/options.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {

// Calls `handle(path, document)`, which returns an Exit, and returns the worst of those. It may
// write a line, which is sent at once so that it keeps its place among the errors.
template <class Handle>
Exit for_each_file(const Arguments& arguments, Output& output, Handle handle) {
  const std::uint64_t limit = max_size(arguments);
  Exit worst = Exit::success;
  for (const std::string_view path : arguments.files()) {
    try {
      worst = std::max(worst, handle(path, Document(Source(path, limit))));
    } catch (const std::exception& error) {
      report(error);
      worst = Exit::error;
    }
    output.flush();
  }
  return worst;
}

}  // namespace canon::cli
