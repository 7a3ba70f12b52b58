// encode, decode, fmt and jcs: a value in, and another form of it out.
#include "tools/canon/commands.hpp"
#include "tools/canon/options.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {
namespace {

constexpr Option kSequence{"lines", 0, "", "read values back to back, and print a line for each"};
constexpr Option kRoundInts{"round-ints", 0, "", "round large integers, as RFC 8785 does"};

// Does the job on the whole input, or on each of its records if they have a framing.
Exit convert(const Arguments& arguments, const Job& job, std::optional<Framing> framing) {
  const std::size_t threads = jobs(arguments);
  Source input(arguments.file(), max_size(arguments));
  Output output(output_path(arguments));
  output.replaces(input);
  if (job.gives_bytes && output.is_terminal()) {
    throw Failure("Canon bytes are not shown on a terminal; use --out FILE or a pipe");
  }
  if (framing) {
    run({*framing, job, threads}, input, output);
  } else {
    const Document document(input);
    Scratch scratch;
    output.write(document.accept(job.convert(scratch, document.chars()))).write(job.ending);
  }
  output.finish();
  return Exit::success;
}

std::optional<Framing> lines_if_asked(const Arguments& arguments) {
  return arguments.has(kLines) ? std::optional(Framing::lines) : std::nullopt;
}

Exit run_encode(const Arguments& arguments) {
  const auto encode = [](Scratch& scratch, std::string_view text) -> Result<std::string_view> {
    const Lookup value = scratch.context.from_text(text);
    if (!value) return value.error();
    return as_chars(value->bytes());
  };
  return convert(arguments, {.convert = encode, .ending = "", .gives_bytes = true},
                 lines_if_asked(arguments));
}

Exit run_decode(const Arguments& arguments) {
  const auto decode = [form = layout(arguments)](Scratch& scratch, std::string_view bytes) {
    return scratch.context.to_text(as_bytes(bytes), form);
  };
  return convert(arguments, {decode, "\n"},
                 arguments.has(kSequence) ? std::optional(Framing::sequence) : std::nullopt);
}

Exit run_fmt(const Arguments& arguments) {
  const auto format = [form = layout(arguments)](Scratch& scratch, std::string_view text) {
    return scratch.context.format_text(text, form);
  };
  return convert(arguments, {format, "\n"}, lines_if_asked(arguments));
}

Exit run_jcs(const Arguments& arguments) {
  const Ints ints = arguments.has(kRoundInts) ? Ints::rounded : Ints::exact;
  const auto format = [ints](Scratch& scratch, std::string_view text) {
    return scratch.context.jcs_text(text, ints);
  };
  return convert(arguments, {format, arguments.has(kLines) ? "\n" : ""}, lines_if_asked(arguments));
}

}  // namespace

const Command kEncode{
    .name = "encode",
    .operands = {"[FILE]", 0, 1},
    .options = {&kOut, &kLines, &kJobs, &kMaxSize},
    .summary = "Turn JSON into Canon bytes",
    .details =
        "Key order, white space and escapes make no difference to the bytes. With --lines\n"
        "the values are written back to back, and 'decode --lines' reads them again.\n",
    .examples =
        "bxm-canon encode order.json -o order.canon\n"
        "bxm-canon encode --lines events.jsonl -o events.canon\n",
    .run = run_encode,
};

const Command kDecode{
    .name = "decode",
    .operands = {"[FILE]", 0, 1},
    .options = {&kPretty, &kOut, &kSequence, &kJobs, &kMaxSize},
    .summary = "Turn Canon bytes into text",
    .details = "The text is JSON with sorted keys, except that bytes values read h\"00ff\".\n",
    .examples =
        "bxm-canon decode --pretty order.canon\n"
        "bxm-canon decode --lines events.canon\n",
    .run = run_decode,
};

const Command kFmt{
    .name = "fmt",
    .operands = {"[FILE]", 0, 1},
    .options = {&kPretty, &kOut, &kLines, &kJobs, &kMaxSize},
    .summary = "Rewrite JSON in its normal form",
    .details = "The normal form has sorted keys, no spaces and one spelling for each value.\n",
    .examples =
        "echo '{\"b\": 1E2, \"a\": 7}' | bxm-canon fmt\n"
        "bxm-canon fmt --pretty order.json -o order.json\n",
    .run = run_fmt,
};

const Command kJcs{
    .name = "jcs",
    .operands = {"[FILE]", 0, 1},
    .options = {&kRoundInts, &kOut, &kLines, &kJobs, &kMaxSize},
    .summary = "Rewrite JSON as RFC 8785 (JCS) has it",
    .details =
        "No newline is added, except with --lines. An integer that the RFC would spell as\n"
        "another, such as 9007199254741001, is refused unless --round-ints is given.\n",
    .examples = "bxm-canon jcs order.json | sha256sum\n",
    .run = run_jcs,
};

}  // namespace canon::cli
