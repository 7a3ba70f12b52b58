// hash and uniq: telling values apart by their SHA-256.
#include "tools/canon/commands.hpp"
#include "tools/canon/digest_set.hpp"
#include "tools/canon/each_file.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {
namespace {

constexpr Option kWithout{"without", 0, "PATH", "leave this part out of the hash; repeatable"};

std::vector<std::string_view> paths_to_leave_out(const Arguments& arguments) {
  std::vector<std::string_view> paths = arguments.values(kWithout);
  for (const std::string_view path : paths) {
    require_path(path);
    if (path == "$") arguments.refuse("--without '$' would leave nothing to hash");
  }
  return paths;
}

Result<Digest> digest_of(Context& context, std::string_view input, bool is_text,
                         std::span<const std::string_view> left_out) {
  if (left_out.empty()) return is_text ? context.hash_text(input) : hash(as_bytes(input));
  const Lookup whole = is_text ? context.from_text(input) : view(as_bytes(input));
  const Lookup rest = whole ? context.without(*whole, left_out) : whole;
  if (!rest) return rest.error();
  return hash(*rest);
}

// A line as sha256sum prints it, where a leading backslash says that the name has escapes.
std::string checksum_line(std::string_view digits, std::string_view path) {
  std::string name;
  for (const char c : path) {
    switch (c) {
      case '\\': name += "\\\\"; break;
      case '\n': name += "\\n"; break;
      case '\r': name += "\\r"; break;
      default: name += c;
    }
  }
  return (name == path ? "" : "\\") + std::string(digits) + "  " + name;
}

Exit run_hash(const Arguments& arguments) {
  const bool is_text = arguments.has(kText) || arguments.has(kLines);
  const std::size_t threads = jobs(arguments);
  const auto left_out = paths_to_leave_out(arguments);
  const auto hex_digest = [&](Scratch& scratch, std::string_view in) -> Result<std::string_view> {
    const auto digest = digest_of(scratch.context, in, is_text, left_out);
    if (!digest) return digest.error();
    return std::string_view(scratch.digest.data(), write_hex(digest->bytes, scratch.digest.data()));
  };
  Output output;

  if (arguments.has(kLines)) {
    const Job job{hex_digest, "\n"};
    const Stream stream{Framing::lines, job, threads};
    for (const auto path : arguments.files()) {
      Source input(path, max_size(arguments));
      run(stream, input, output);
    }
    return Exit::success;
  }
  Scratch scratch;
  return for_each_file(arguments, output, [&](std::string_view path, const Document& document) {
    std::string line(document.accept(hex_digest(scratch, document.chars())));
    if (arguments.operands().size() > 1) line = checksum_line(line, path);
    output.write(output.is_terminal() ? printable(line) : line).write("\n");
    return Exit::success;
  });
}

Result<std::string_view> raw_digest(Scratch& scratch, std::string_view text) {
  const auto digest = scratch.context.hash_text(text);
  if (!digest) return digest.error();
  std::ranges::copy(digest->bytes, scratch.digest.begin());
  return std::string_view(scratch.digest.data(), digest->bytes.size());
}

Exit run_uniq(const Arguments& arguments) {
  const std::size_t threads = jobs(arguments);
  Source input(arguments.file(), max_size(arguments));
  Output output(output_path(arguments));
  output.replaces(input);
  DigestSet seen;
  const auto print_new = [&](std::span<const std::string_view> lines, std::string_view digests) {
    constexpr std::size_t kLookAhead = 16;
    const auto digest = [&](std::size_t i) {
      return digests.substr(i * DigestSet::kDigestSize, DigestSet::kDigestSize);
    };
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i + kLookAhead < lines.size()) seen.prefetch(digest(i + kLookAhead));
      if (seen.insert(digest(i))) output.write(lines[i]).write("\n");
    }
  };
  const Job job{raw_digest, ""};
  run({Framing::lines, job, threads, print_new}, input, output);
  output.finish();
  return Exit::success;
}

}  // namespace

const Command kHash{
    .name = "hash",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kText, &kWithout, &kLines, &kJobs, &kMaxSize},
    .summary = "Print the SHA-256 of a value's Canon bytes",
    .details =
        "The input is Canon bytes, which are checked, or JSON with --text or --lines.\n"
        "With several files, each hash is followed by its file's name, as in sha256sum.\n"
        "With --lines they are read in turn, and only the hashes are printed.\n",
    .examples =
        "echo '{\"b\": 1, \"a\": 2}' | bxm-canon hash --text\n"
        "bxm-canon hash --text --without '$.signature' order.json\n"
        "bxm-canon hash --lines events.jsonl\n",
    .run = run_hash,
};

const Command kUniq{
    .name = "uniq",
    .operands = {"[FILE]", 0, 1},
    .options = {&kOut, &kJobs, &kMaxSize},
    .summary = "Print the first line of each distinct value in JSON Lines",
    .details =
        "Lines are the same if their hashes are, however far apart they stand and however\n"
        "they are spelled. Those that are kept are printed as they were written.\n",
    .examples = "bxm-canon uniq events.jsonl -o distinct.jsonl\n",
    .run = run_uniq,
};

}  // namespace canon::cli
