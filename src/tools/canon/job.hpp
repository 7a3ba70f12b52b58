// What a command does to one value, be it a whole document or one record of many.
#pragma once

#include <canon/context.hpp>

#include <array>
#include <functional>
#include <string_view>

namespace canon::cli {

// One thread's working memory.
struct Scratch {
  Context context;
  std::array<char, 64> digest;
};

struct Job {
  // The result is borrowed from the scratch.
  std::function<Result<std::string_view>(Scratch&, std::string_view input)> convert;
  std::string_view ending;   // follows each result
  bool gives_bytes = false;  // which are not for a terminal
};

}  // namespace canon::cli
