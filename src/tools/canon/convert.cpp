// encode, decode, fmt, jcs and get: a value in, and another form or a part of it out.
#include <format>

#include "tools/canon/commands.hpp"
#include "tools/canon/conversion.hpp"
#include "tools/canon/options.hpp"

namespace canon::cli {
namespace {

constexpr Option kWrite{"write", 'w', "", "rewrite each file that differs"};

Converted convert_file(const Arguments& arguments, const Conversion& conversion,
                       std::string_view from, std::string_view to) {
  Source source(arguments, from, conversion.from);
  Output output(to);
  return convert(arguments, conversion, source, output);
}

Exit convert_operand(const Arguments& arguments, const Conversion& conversion) {
  // Bad options are refused before any file is opened.
  reads_records(arguments);
  jobs(arguments);
  const auto done = convert_file(arguments, conversion, arguments.file(), output_path(arguments));
  return done.had_bad_records ? Exit::error : Exit::success;
}

// For --check and --write.
Exit compare_files(const Arguments& arguments, const Conversion& conversion) {
  arguments.refuse_together(kVerify, {&kWrite, &kOut, &kEach});
  arguments.refuse_together(kWrite, {&kOut, &kEach});
  const bool rewrites = arguments.has(kWrite);
  if (rewrites && std::ranges::contains(arguments.files(), "-")) {
    arguments.refuse("--write needs the names of files");
  }
  Output output;
  return for_each_file(arguments, output, [&](std::string_view path) {
    if (rewrites &&
        os::type_behind(std::string(path)).value_or(os::FileType::file) != os::FileType::file) {
      throw Failure(printable(path) + ": only a regular file can be rewritten");
    }
    Source source(arguments, path, Content::text);
    const auto [difference, had_bad_records] = compare_with_result(arguments, conversion, source);
    if (had_bad_records) return Exit::error;
    if (!difference) return Exit::success;
    if (rewrites) {
      convert_file(arguments, conversion, path, path);
      return Exit::success;
    }
    output.write(std::format("{}:{}:{}: not in {} form\n", printable(source.name()),
                             difference->line, difference->column,
                             arguments.has(kPretty) ? "pretty"
                             : conversion.options.form == Form::canon
                                 ? "normal"
                                 : name(conversion.options.form)));
    return Exit::found;
  });
}

Exit format_files(const Arguments& arguments, Form unless_named) {
  const Conversion conversion{Content::text, Content::text,
                              library_options(arguments, unless_named)};
  if (arguments.has(kVerify) || arguments.has(kWrite)) return compare_files(arguments, conversion);
  if (arguments.operands().size() > 1) {
    arguments.refuse("extra argument " + quoted(arguments.file(1)) +
                     "; only --check and --write take several files");
  }
  return convert_operand(arguments, conversion);
}

Exit run_encode(const Arguments& arguments) {
  return convert_operand(arguments, {Content::text, Content::bytes, library_options(arguments)});
}

Exit run_decode(const Arguments& arguments) {
  return convert_operand(arguments, {Content::bytes, Content::text, library_options(arguments)});
}

Exit run_fmt(const Arguments& arguments) { return format_files(arguments, Form::canon); }

Exit run_jcs(const Arguments& arguments) { return format_files(arguments, Form::jcs); }

Exit run_get(const Arguments& arguments) {
  const Conversion conversion{content_by_options(arguments), Content::text,
                              library_options(arguments),
                              compiled_path(arguments.operands().front())};
  const Converted done = convert_file(arguments, conversion, arguments.file(1), "-");
  if (done.had_bad_records) return Exit::error;
  return done.printed ? Exit::success : Exit::found;
}

}  // namespace

const Command kEncode{
    .name = "encode",
    .operands = {"[FILE]", 0, 1},
    .options = {&kWithout, &kStrictJson, &kOut, &kLines, &kEach, &kKeepGoing, &kJobs, &kMaxSize},
    .summary = "Turn JSON into Canon bytes",
    .details =
        "Key order, white space and escapes make no difference to the bytes. Records are\n"
        "written back to back, and 'decode --lines' reads them again.\n",
    .examples =
        "bxm-canon encode order.json -o order.canon\n"
        "bxm-canon encode --lines events.jsonl -o events.canon\n",
    .run = run_encode,
};

const Command kDecode{
    .name = "decode",
    .operands = {"[FILE]", 0, 1},
    .options = {&kPretty, &kOut, &kLines, &kEach, &kJobs, &kMaxSize},
    .summary = "Turn Canon bytes into text",
    .details = "The text is JSON with sorted keys, except that bytes values read h\"00ff\".\n",
    .examples =
        "bxm-canon decode --pretty order.canon\n"
        "bxm-canon decode --lines events.canon\n",
    .run = run_decode,
};

const Command kFmt{
    .name = "fmt",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kPretty, &kForm, &kRoundInts, &kWithout, &kStrictJson, &kVerify, &kWrite, &kOut,
                &kLines, &kEach, &kKeepGoing, &kJobs, &kMaxSize},
    .summary = "Rewrite JSON in its normal form, or as others sign it",
    .details =
        "The normal form has sorted keys, no spaces and one spelling for each value.\n"
        "No newline follows a document in the form jcs, matrix or tuf.\n",
    .examples =
        "echo '{\"b\": 1E2, \"a\": 7}' | bxm-canon fmt\n"
        "bxm-canon fmt --pretty --write *.json\n"
        "bxm-canon fmt --form matrix --without '$.signature' order.json\n",
    .run = run_fmt,
};

const Command kJcs{
    .name = "jcs",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kRoundInts, &kWithout, &kVerify, &kWrite, &kOut, &kLines, &kEach, &kKeepGoing,
                &kJobs, &kMaxSize},
    .summary = "Rewrite JSON as RFC 8785 has it; short for fmt --form jcs",
    .details =
        "No newline follows a document. An integer that the RFC would spell as another,\n"
        "such as 9007199254741001, is refused unless --round-ints is given.\n",
    .examples = "bxm-canon jcs --without '$.signature' order.json | sha256sum\n",
    .run = run_jcs,
};

const Command kGet{
    .name = "get",
    .operands = {"PATH [FILE]", 1, 2},
    .options = {&kText, &kPretty, &kLines, &kEach, &kKeepGoing, &kJobs, &kMaxSize},
    .summary = "Print each part of a value that a path matches",
    .details =
        "A path is $, then steps such as .name, [\"any key\"], [0], [-1], [1:5], [*] or\n"
        "..name; quote it for the shell. Exits with 1 if nothing matches.\n",
    .examples =
        "bxm-canon get --text '$.items[*].name' order.json\n"
        "bxm-canon get --lines '$.id' events.jsonl\n",
    .run = run_get,
};

}  // namespace canon::cli
