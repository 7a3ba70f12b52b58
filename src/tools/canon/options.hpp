// The options that several commands share. Each means the same on all of them.
#pragma once

#include <canon/options.hpp>

#include "tools/common/arguments.hpp"

namespace canon::cli {

inline constexpr Option kText{"text", 0, "", "the input is text, not Canon bytes"};
inline constexpr Option kLines{"lines", 0, "", "read records: JSON Lines, or bytes back to back"};
inline constexpr Option kEach{"each", 0, "PATH", "read records from one document, as '$.rows[*]'"};
inline constexpr Option kKeepGoing{"keep-going", 0, "", "report each bad record, and go on"};
inline constexpr Option kKey{"key", 0, "PATH", "tell records apart by this part; repeatable"};
inline constexpr Option kWithout{"without", 0, "PATH", "leave this part out; repeatable"};
inline constexpr Option kForm{.name = "form",
                              .letter = 0,
                              .value = "NAME",
                              .help = "canon, or a canonical JSON: jcs, matrix or tuf",
                              .choices = "canon jcs matrix tuf"};
inline constexpr Option kRoundInts{"round-ints", 0, "", "round large integers, as RFC 8785 does"};
inline constexpr Option kStrictJson{"strict-json", 0, "", "refuse bytes values, h\"00ff\" in text"};
inline constexpr Option kPretty{"pretty", 0, "", "indent, with one item a line"};
inline constexpr Option kVerify{"check", 0, "", "verify the files, and exit with 1 if any differs"};
inline constexpr Option kQuiet{"quiet", 'q', "", "print no result; the exit status tells"};
inline constexpr Option kOut{"out", 'o', "OUT", "write to OUT, which is replaced only at the end"};
inline constexpr Option kJobs{"jobs", 'j', "N", "use N threads (default: one for each core)"};
inline constexpr Option kMaxSize{"max-size", 0, "SIZE",
                                 "refuse a larger document or record (default: 2G)"};

// These throw if the options that they look at are wrong.

// Whether --lines or --each is given.
bool reads_records(const Arguments& arguments);
Options library_options(const Arguments& arguments, Form unless_named = Form::canon);
unsigned jobs(const Arguments& arguments);
std::uint64_t max_size(const Arguments& arguments);
Paths compiled_path(std::string_view path);

inline std::string_view output_path(const Arguments& arguments) {
  return arguments.value(kOut).value_or("-");
}

}  // namespace canon::cli
