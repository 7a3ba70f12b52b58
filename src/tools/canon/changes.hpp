// What turns one value into another, as lines to read or as a patch to apply.
#pragma once

#include <canon/view.hpp>

#include "tools/canon/result_buffer.hpp"

namespace canon::cli {

// Gives the sink a whole line for each change, with `label` and a space after its sign if there is
// one. Aligned, the path of a removal is that in `a`, and any other is that in `b`.
void list_changes(View a, View b, bool aligned, std::string_view label, const Sink& sink);

// Gives the sink an RFC 6902 patch, with an operation a line.
void write_patch(View a, View b, const Sink& sink);

// Prints such lines as --quiet and --color ask.
class ChangePrinter {
 public:
  static constexpr Option kColor{.name = "color",
                                 .letter = 0,
                                 .value = "WHEN",
                                 .help = "auto (on a terminal), always or never",
                                 .choices = "auto always never"};

  ChangePrinter(const Arguments& arguments, Output& output);

  void print(std::string_view lines);
  [[nodiscard]] Exit verdict() const { return found_ ? Exit::found : Exit::success; }

 private:
  Output& output_;
  bool is_quiet_;
  bool has_color_;
  bool found_ = false;
};

}  // namespace canon::cli
