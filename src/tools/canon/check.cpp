// check: whether files are good, where exit status 1 is one of the answers.
#include <canon/context.hpp>

#include <format>

#include "tools/canon/commands.hpp"
#include "tools/canon/options.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {
namespace {

class CheckJob final : public BatchJob {
 public:
  explicit CheckJob(const Options& options) : options_(options) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Lookup value = context_.from_text(records[i], options_);
      if (!value) bad.push_back({i, value.error()});
    }
  }
  void deliver(const RecordBatch& /*batch*/, std::size_t /*begin*/, std::size_t /*end*/) override {}

 private:
  const Options& options_;
  Context context_;
};

void check_document(Source& source, const Options& options) {
  const Document document(source);
  Context context;
  document.accept(source.content() == Content::text ? context.from_text(document.chars(), options)
                  : options.strict_json             ? context.from_bytes(document.bytes(), options)
                                                    : view(document.bytes()));
}

Exit run_check(const Arguments& arguments) {
  const Content content = content_by_options(arguments);
  const Options options = library_options(arguments);
  Output output;
  const auto print = [&](const std::string& line) {
    if (!arguments.has(kQuiet)) output.write(line);
  };
  return for_each_file(arguments, output, [&](std::string_view path) {
    Exit verdict = Exit::success;
    const auto found = [&](const BadInput& fault) {
      print(std::format("bad {}: {}\n", printable(path), fault.without_name()));
      verdict = Exit::found;
    };
    Source source(arguments, path, content);
    try {
      if (reads_records(arguments)) {
        RecordStream(arguments, output, found).run<CheckJob>(source, options);
      } else {
        check_document(source, options);
      }
    } catch (const BadInput& fault) {
      found(fault);
    }
    if (verdict == Exit::success) print(std::format("ok {}\n", printable(path)));
    return verdict;
  });
}

}  // namespace

const Command kCheck{
    .name = "check",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kText, &kStrictJson, &kQuiet, &kLines, &kEach, &kKeepGoing, &kJobs, &kMaxSize},
    .summary = "Say whether each file is canonical bytes, or good text",
    .details =
        "Prints 'ok FILE' or 'bad FILE: why' for each, and exits with 1 if any is bad.\n"
        "Text may be spelled in any way; 'fmt --check' asks for the normal form.\n",
    .examples =
        "bxm-canon check order.canon\n"
        "bxm-canon check --lines --keep-going events.jsonl\n",
    .run = run_check,
};

}  // namespace canon::cli
