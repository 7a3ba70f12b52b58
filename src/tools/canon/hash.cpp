// hash: the SHA-256 of documents and records, and checking a list of them.
#include <format>

#include "tools/canon/commands.hpp"
#include "tools/canon/hash_all.hpp"
#include "tools/canon/manifest.hpp"
#include "tools/canon/options.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {
namespace {

constexpr Option kNames{"names", 0, "", "print the file's name even if there is only one"};

class HashJob final : public BatchJob {
 public:
  HashJob(const Options& options, Output& output) : options_(options), output_(output) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    hash_all(context_, records, options_, digests_,
             [&](std::size_t index, Error error) { bad.push_back({index, error}); });
    lines_.resize(kLineSize * records.size());
    for (char* line = lines_.data(); const Digest& digest : digests_) {
      *write_hex(digest.bytes, line) = '\n';
      line += kLineSize;
    }
  }

  void deliver(const RecordBatch& /*batch*/, std::size_t begin, std::size_t end) override {
    output_.write(std::string_view(lines_).substr(kLineSize * begin, kLineSize * (end - begin)));
  }

 private:
  static constexpr std::size_t kLineSize = 2 * sizeof(Digest) + 1;

  const Options& options_;
  Output& output_;
  Context context_;
  std::vector<Digest> digests_;
  std::string lines_;
};

class FileHasher {
 public:
  explicit FileHasher(const Arguments& arguments)
      : arguments_(arguments), options_(library_options(arguments)) {
    options_.threads = jobs(arguments);
  }

  Digest hash_file(std::string_view path) {
    Source source(arguments_, path, content_by_options(arguments_));
    if (options_.form != Form::canon && !arguments_.has(kText)) source.detect_content();
    if (const auto digest = hash_in_pieces(source)) return *digest;
    const Document document(source);
    return document.accept(source.content() == Content::text
                               ? context_.hash_text(document.chars(), options_)
                               : context_.hash(document.bytes(), options_));
  }

 private:
  // Declines a file that is better held whole, and a bad one that can be held to be explained.
  std::optional<Digest> hash_in_pieces(Source& source) const {
    constexpr std::uint64_t kLargeFile = 16 << 20;
    const Input& input = source.input();
    const std::uint64_t size = input.file().size_left().value_or(0);
    const bool fits = size <= source.max_size();
    if (size < kLargeFile || source.content() != Content::text || !source.is_seekable() ||
        options_.form != Form::canon || !options_.without.empty() ||
        (!fits && arguments_.has(kMaxSize))) {
      return std::nullopt;
    }
    const auto digest = hash_text(
        [&](std::uint64_t offset, std::span<char> room) { return input.read_at(offset, room); },
        options_);
    input.confirm_unmodified();
    if (digest) return *digest;
    if (fits) return std::nullopt;
    throw explain_unheld(source, digest.error());
  }

  // Without the text, only the place and the status are known.
  static BadInput explain_unheld(Source& source, Error error) {
    Position position;
    for (os::Block piece; position.offset < error.offset && source.read_more(piece);
         piece.truncate(0)) {
      position.advance(piece.view().substr(0, error.offset - position.offset));
    }
    return {source.name(), position, Exception(error).what()};
  }

  const Arguments& arguments_;
  Options options_;
  Context context_;
};

Exit hash_records(const Arguments& arguments) {
  arguments.refuse_together(kVerify, {&kLines, &kEach});
  arguments.refuse_together(kNames, {&kLines, &kEach});
  const Options options = library_options(arguments);
  Output output;
  RecordStream stream(arguments, output);
  for (const std::string_view path : arguments.files()) {
    Source source(arguments, path, Content::text);
    stream.run<HashJob>(source, options, output);
  }
  return stream.outcome();
}

// What sha256sum prints after the name.
std::string_view verdict_on(const ManifestLine& listed, FileHasher& hasher) {
  try {
    return hasher.hash_file(listed.path) == listed.digest ? "OK" : "FAILED";
  } catch (const std::runtime_error& error) {
    report(error);
    return "FAILED open or read";
  }
}

Exit check_manifest(const Arguments& arguments, std::string_view path, FileHasher& hasher,
                    Output& output) {
  Source source(arguments, path, Content::text);
  const Document manifest(source);
  std::vector<ManifestLine> lines;
  for (std::string_view rest = manifest.chars(); const auto line = next_line(rest);) {
    if (line->starts_with('#')) continue;
    if (auto parsed = ManifestLine::parse(*line)) {
      lines.push_back(std::move(*parsed));
      continue;
    }
    Position position;
    position.advance({manifest.chars().data(), line->data()});
    const bool is_utf16 = line->contains('\0');
    throw BadInput(source.name(), position,
                   is_utf16 ? "the manifest has NUL bytes; if it is UTF-16, save it as UTF-8"
                            : "expected 64 hex digits, two spaces and a file's name, as "
                              "'hash --names' prints them");
  }
  if (lines.empty()) throw BadInput(source.name(), kNowhere, "the manifest is empty");

  std::size_t failed = 0;
  for (const ManifestLine& listed : lines) {
    const std::string_view verdict = verdict_on(listed, hasher);
    if (verdict != "OK") ++failed;
    if (arguments.has(kQuiet)) continue;
    output.write(std::format("{}: {}\n", printable(listed.path), verdict)).flush();
  }
  if (failed == 0) return Exit::success;
  say(std::format("{}: {} of {} did not match", source.name(), failed, lines.size()));
  return Exit::found;
}

Exit run_hash(const Arguments& arguments) {
  if (arguments.has(kQuiet) && !arguments.has(kVerify)) arguments.refuse("--quiet needs --check");
  if (reads_records(arguments)) return hash_records(arguments);
  FileHasher hasher(arguments);
  Output output;
  return for_each_file(arguments, output, [&](std::string_view path) {
    if (arguments.has(kVerify)) return check_manifest(arguments, path, hasher, output);
    const ManifestLine line{hasher.hash_file(path), std::string(path)};
    const bool named = arguments.operands().size() > 1 || arguments.has(kNames);
    output.write(named ? line.text() : line.digest.hex()).write("\n");
    return Exit::success;
  });
}

}  // namespace

const Command kHash{
    .name = "hash",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kText, &kWithout, &kForm, &kRoundInts, &kStrictJson, &kNames, &kVerify, &kQuiet,
                &kLines, &kEach, &kKeepGoing, &kJobs, &kMaxSize},
    .summary = "Print the SHA-256 of a value's Canon bytes, or of a form",
    .details =
        "The input is Canon bytes, or JSON with --text, --lines or --each. With several\n"
        "files the lines are those of sha256sum, and --check reads files of such lines.\n",
    .examples =
        "echo '{\"b\": 1, \"a\": 2}' | bxm-canon hash --text\n"
        "bxm-canon hash --form jcs --without '$.signature' order.json\n"
        "bxm-canon hash --text --names *.json | bxm-canon hash --text --check\n"
        "bxm-canon hash --lines events.jsonl\n",
    .run = run_hash,
};

}  // namespace canon::cli
