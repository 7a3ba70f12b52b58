// uniq: the first record of each distinct value.
#include <format>
#include <utility>

#include "tools/canon/commands.hpp"
#include "tools/canon/digest_table.hpp"
#include "tools/canon/identifier.hpp"
#include "tools/canon/options.hpp"
#include "tools/canon/record_store.hpp"
#include "tools/canon/stream.hpp"

namespace canon::cli {
namespace {

constexpr Option kCount{"count", 'c', "", "print before each record how often it came"};
constexpr Option kRepeated{"repeated", 'd', "", "print only records that came more than once"};
constexpr Option kUnique{"unique", 'u', "", "print only records that came once"};

// Of good text, in which a line break can only be white space.
std::string without_white_space(std::string_view text) {
  std::string line;
  bool in_string = false;
  bool is_escaped = false;
  for (const char c : text) {
    if (!std::exchange(is_escaped, !is_escaped && c == '\\') && c == '"') in_string = !in_string;
    if (in_string || static_cast<unsigned char>(c) > ' ') line += c;
  }
  return line;
}

// The groups of equal records. Unless they must be counted, each is printed as soon as it starts.
class Groups {
 public:
  Groups(const Arguments& arguments, Output& output)
      : output_(output),
        shows_counts_(arguments.has(kCount)),
        shows_single_(!arguments.has(kRepeated)),
        shows_repeated_(!arguments.has(kUnique)),
        is_counting_(shows_counts_ || !shows_single_ || !shows_repeated_) {}

  void add(const RecordBatch& batch, std::span<const Digest> keys, std::size_t index) {
    seen_.look_ahead(keys, index);
    const auto [group, is_new] = seen_.insert({keys[index]});
    if (is_counting_) {
      if (is_new) counts_.push_back(0);
      ++counts_[group];
    }
    if (!is_new) return;
    const std::string_view record = batch.records[index];
    if (group == 0)
      first_has_items_ = record.starts_with('[') || (record.size() > 1000 && record.contains('['));
    const bool spans_lines =
        batch.framing == Framing::items && (record.contains('\n') || record.contains('\r'));
    keep(spans_lines ? without_white_space(record) : record, false);
  }

  void add_bad(std::string_view record) { keep(record, true); }

  void print_counted() {
    std::string record;
    std::uint64_t offset = 0;
    for (std::size_t group = 0; const Waiting waiting : waiting_) {
      const Extent extent{std::exchange(offset, offset + waiting.size), waiting.size};
      if (!waiting.is_bad) {
        const std::uint64_t count = counts_[group++];
        if (!(count == 1 ? shows_single_ : shows_repeated_)) continue;
        if (shows_counts_) output_.write(std::format("{:7} ", count));
      }
      record.resize(extent.size);
      spool_.read(extent, record);
      output_.write(record).write("\n");
    }
  }

  [[nodiscard]] bool first_has_items() const { return first_has_items_; }

 private:
  struct Seen {
    Digest key;
  };

  struct Waiting {
    std::uint64_t size : 63;
    bool is_bad : 1;
  };

  void keep(std::string_view record, bool is_bad) {
    if (is_counting_) {
      waiting_.push_back({spool_.add(record).size & INT64_MAX, is_bad});
    } else {
      output_.write(record).write("\n");
    }
  }

  Output& output_;
  bool shows_counts_;
  bool shows_single_;
  bool shows_repeated_;
  bool is_counting_;
  DigestTable<Seen> seen_;
  std::vector<std::uint64_t> counts_;
  std::vector<Waiting> waiting_;  // back to back in the spool
  Spool spool_;
  bool first_has_items_ = false;
};

class UniqJob final : public BatchJob {
 public:
  UniqJob(const Identity& identity, Groups& groups) : identifier_(identity), groups_(groups) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    identifier_.identify(records, bad);
  }
  void deliver(const RecordBatch& batch, std::size_t begin, std::size_t end) override {
    for (std::size_t i = begin; i < end; ++i) groups_.add(batch, identifier_.keys(), i);
  }
  void pass_over(std::string_view bad_record) override { groups_.add_bad(bad_record); }

 private:
  Identifier identifier_;
  Groups& groups_;
};

Exit run_uniq(const Arguments& arguments) {
  const Identity identity(arguments);
  Output output(output_path(arguments));
  RecordStream stream(arguments, output);
  Groups groups(arguments, output);
  std::uint64_t records = 0;
  for (const std::string_view path : arguments.files()) {
    Source source(arguments, path, Content::text);
    source.is_replaced_by(output);
    records += stream.run<UniqJob>(source, identity, groups);
  }
  groups.print_counted();
  output.finish();
  if (records == 1 && groups.first_has_items()) {
    say("there was only one record; to compare the items of an array, give --each a path that "
        "ends in [*], such as '$[*]'");
  }
  return stream.outcome();
}

}  // namespace

const Command kUniq{
    .name = "uniq",
    .operands = {"[FILE...]", 0, Operands::kAny},
    .options = {&kWithout, &kKey, &kCount, &kRepeated, &kUnique, &kOut, &kEach, &kKeepGoing, &kJobs,
                &kMaxSize},
    .summary = "Print the first record of each distinct value in JSON Lines",
    .details =
        "Records are the same if their values are, however far apart they stand and\n"
        "however they are spelled. Those that are kept are printed as they were written.\n",
    .examples =
        "bxm-canon uniq --without '$.time' events.jsonl -o distinct.jsonl\n"
        "bxm-canon uniq --key '$.id' --repeated --count events.jsonl\n",
    .run = run_uniq,
};

}  // namespace canon::cli
