// The options that several commands share.
#pragma once

#include <canon/convert.hpp>

#include "tools/common/arguments.hpp"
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
  return arguments.value(kOut).value_or("-");
}

inline std::size_t jobs(const Arguments& arguments) {
  return arguments.count(kJobs, 1024).value_or(os::usable_cores());
}

inline std::uint64_t max_size(const Arguments& arguments) {
  const std::uint64_t size = arguments.size(kMaxSize).value_or(std::uint64_t{2} << 30);
  if (size == 0) arguments.refuse_value(kMaxSize, "a size above 0");
  return size;
}

}  // namespace canon::cli
