// The options that several commands share.
#pragma once

#include <canon/convert.hpp>

#include "tools/canon/arguments.hpp"
#include "tools/common/system.hpp"

namespace canon::cli {

inline constexpr Option kText{"text", 0, "", "the input is text, not Canon bytes"};
inline constexpr Option kPretty{"pretty", 0, "", "indent, with one item a line"};
inline constexpr Option kOut{"out", 'o', "OUT", "write to OUT, which is replaced only on success"};
inline constexpr Option kLines{"lines", 0, "", "read JSON Lines, and give a result for each line"};
inline constexpr Option kJobs{"jobs", 'j', "N", "threads for many records (default: all cores)"};
inline constexpr Option kMaxSize{"max-size", 0, "SIZE",
                                 "refuse a larger document or record (default: 2G)"};

inline Layout layout(const Arguments& arguments) {
  return arguments.has(kPretty) ? Layout::pretty : Layout::normal;
}

inline std::string_view output_path(const Arguments& arguments) {
  const std::string_view path = arguments.value(kOut).value_or("-");
  if (path.empty()) arguments.refuse("--out needs a file name");
  return path;
}

inline std::size_t jobs(const Arguments& arguments) {
  return arguments.count(kJobs, 1024).value_or(os::usable_cores());
}

inline std::uint64_t max_size(const Arguments& arguments) {
  return arguments.size(kMaxSize).value_or(std::uint64_t{2} << 30);
}

}  // namespace canon::cli
