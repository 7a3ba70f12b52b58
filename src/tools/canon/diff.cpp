// diff: where two documents, or two sets of records, differ.
#include "tools/canon/commands.hpp"
#include "tools/canon/options.hpp"
#include "tools/canon/record_diff.hpp"

namespace canon::cli {
namespace {

constexpr Option kAlign{"align", 0, "", "match array items by content, not by index"};
constexpr Option kPatch{"patch", 0, "", "print a JSON Patch (RFC 6902) that turns A into B"};

// The value in a file of bytes or text.
class LoadedValue {
 public:
  LoadedValue(Source& source, const Options& options)
      : document_(source), reader_(options), value_(document_.accept(read(source, options))) {}

  [[nodiscard]] View value() const { return value_; }

 private:
  Result<View> read(const Source& source, const Options& options) {
    if (source.content() == Content::text) return reader_.read(document_.chars());
    if (options.without.empty() && !options.strict_json) return view(document_.bytes());
    return context_.from_bytes(document_.bytes(), options);
  }

  Document document_;
  ExactReader reader_;
  Context context_;
  View value_;
};

// Whether the last step of a well-formed path can match only entries of maps.
bool ends_in_a_key(std::string_view path) {
  if (!path.ends_with(']')) return !path.ends_with('*');
  return (path.ends_with("']") || path.ends_with("\"]")) && !path.contains(',');
}

Options options_for_documents(const Arguments& arguments) {
  Options options = library_options(arguments);
  if (!arguments.has(kPatch)) return options;
  options.strict_json = true;
  for (const std::string_view path : arguments.values(kWithout)) {
    if (ends_in_a_key(path)) continue;
    arguments.refuse("with --patch, --without " + quoted(path) +
                     " must end in one key: leaving out items would shift the indexes");
  }
  return options;
}

Exit diff_documents(const Arguments& arguments, const Options& options, Source& source_a,
                    Source& source_b, Output& output) {
  const LoadedValue a(source_a, options);
  const LoadedValue b(source_b, options);
  if (arguments.has(kPatch) && !arguments.has(kQuiet)) {
    write_patch(a.value(), b.value(), [&](std::string_view piece) { output.write(piece); });
  } else if (!arguments.has(kQuiet)) {
    ChangePrinter printer(arguments, output);
    list_changes(a.value(), b.value(), arguments.has(kAlign), {},
                 [&](std::string_view line) { printer.print(line); });
  }
  output.finish();
  return a.value() == b.value() ? Exit::success : Exit::found;
}

Exit run_diff(const Arguments& arguments) {
  if (arguments.file(0) == "-" && arguments.file(1) == "-") {
    arguments.refuse("only one of A and B can be standard input");
  }
  arguments.refuse_together(kPatch, {&kLines, &kEach});
  const Content content = content_by_options(arguments);
  const Options options = options_for_documents(arguments);
  const Identity identity(arguments);
  Source a(arguments, arguments.file(0), content);
  Source b(arguments, arguments.file(1), content);
  Output output;
  if (!reads_records(arguments)) return diff_documents(arguments, options, a, b, output);

  ChangePrinter printer(arguments, output);
  RecordStream stream(arguments, output);
  diff_records({identity, arguments.has(kAlign), stream, printer}, a, b);
  output.finish();
  return stream.outcome(printer.verdict());
}

}  // namespace

const Command kDiff{
    .name = "diff",
    .operands = {"A B", 2, 2},
    .options = {&kText, &kWithout, &kAlign, &kPatch, &kQuiet, &ChangePrinter::kColor, &kLines,
                &kEach, &kKey, &kKeepGoing, &kJobs, &kMaxSize},
    .summary = "List where two values, or two sets of records, differ",
    .details =
        "Prints a line for each part that changed (~), was removed (-) or was added (+),\n"
        "and exits with 1 if there is any. Records may be in any order: they are matched\n"
        "by --key, or else by their whole values.\n",
    .examples =
        "bxm-canon fmt order.json | bxm-canon diff --text --align order.json -\n"
        "sort -r events.jsonl | bxm-canon diff --lines --key '$.id' events.jsonl -\n",
    .run = run_diff,
};

}  // namespace canon::cli
