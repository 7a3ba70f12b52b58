// check, diff and get: questions about documents, where exit status 1 is one of the answers.
#include <canon/context.hpp>
#include <canon/diff.hpp>

#include "tools/canon/commands.hpp"
#include "tools/canon/each_file.hpp"

namespace canon::cli {
namespace {

// The value in a file of bytes or, with --text, of text.
class Loaded {
 public:
  Loaded(const Arguments& arguments, std::size_t operand)
      : document_(Source(arguments.file(operand), max_size(arguments))),
        value_(document_.accept(arguments.has(kText) ? context_.from_text(document_.chars())
                                                     : view(document_.bytes()))) {}

  [[nodiscard]] View value() const { return value_; }

 private:
  Document document_;
  Context context_;
  View value_;
};

Exit run_check(const Arguments& arguments) {
  Output output;
  return for_each_file(arguments, output, [&](std::string_view path, const Document& document) {
    const auto checked = check(document.bytes());
    std::string line = (checked ? "ok " : "bad ") + printable(path);
    if (!checked) line += ": " + explain(checked.error(), document.bytes()).message();
    output.write(line + '\n');
    return checked ? Exit::success : Exit::found;
  });
}

Exit run_diff(const Arguments& arguments) {
  if (arguments.file(0) == "-" && arguments.file(1) == "-") {
    arguments.refuse("only one of A and B can be standard input");
  }
  const Loaded a(arguments, 0);
  const Loaded b(arguments, 1);
  Output output;
  Exit outcome = Exit::success;
  for_each_change(a.value(), b.value(), [&](const Change& change) {
    output.write(change.line()).write("\n");
    outcome = Exit::found;
  });
  output.finish();
  return outcome;
}

Exit run_get(const Arguments& arguments) {
  const std::string_view path = arguments.operands().front();
  require_path(path);
  const Loaded document(arguments, 1);
  const Lookup part = document.value().at_path(path);
  const Status status = part.error().status;
  if (status == Status::not_found || status == Status::wrong_type) return Exit::found;
  Context context;
  Output().write(*context.to_text(part->bytes(), layout(arguments))).write("\n").finish();
  return Exit::success;
}

}  // namespace

const Command kCheck{
    .name = "check",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kMaxSize},
    .summary = "Say whether each file is canonical bytes",
    .details = "Prints 'ok FILE' or 'bad FILE: why' for each, and exits with 1 if any is bad.\n",
    .examples = "bxm-canon check order.canon\n",
    .run = run_check,
};

const Command kDiff{
    .name = "diff",
    .operands = {"A B", 2, 2},
    .options = {&kText, &kMaxSize},
    .summary = "List where two values differ",
    .details =
        "Prints a line for each path that changed (~), was removed (-) or was added (+),\n"
        "and exits with 1 if there is any. Arrays are compared by index.\n",
    .examples = "bxm-canon fmt order.json | bxm-canon diff --text order.json -\n",
    .run = run_diff,
};

const Command kGet{
    .name = "get",
    .operands = {"PATH [FILE]", 1, 2},
    .options = {&kText, &kPretty, &kMaxSize},
    .summary = "Print the part of a value at a path",
    .details =
        "A path is $, then steps such as .name, [0] or [\"any key\"]; quote it for the\n"
        "shell. If the value has no such part, prints nothing and exits with 1.\n",
    .examples =
        "bxm-canon get --text '$.items[0].name' order.json\n"
        "bxm-canon get --pretty '$.items' order.canon\n",
    .run = run_get,
};

}  // namespace canon::cli
