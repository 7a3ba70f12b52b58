#include "tools/canon/record_diff.hpp"

#include <format>

#include "tools/canon/digest_table.hpp"
#include "tools/canon/record_store.hpp"

namespace canon::cli {
namespace {

// A record of A.
struct OldRecord {
  Digest value;
  Extent extent;
};

// Reads records of A again, and makes sure that they are what they were.
class Rereader {
 public:
  Rereader(const Identity& identity, const Source& source, const RecordStore& store)
      : identifier_(identity), source_(source), store_(store) {}

  void add(const OldRecord& record) {
    wanted_.push_back(record);
    wanted_bytes_ += record.extent.size;
  }
  [[nodiscard]] std::size_t count() const { return wanted_.size(); }
  [[nodiscard]] bool has_a_batch() const { return wanted_bytes_ >= 256 << 10; }

  // Those that were added since the last call.
  Identifier& read() {
    text_.truncate(0);
    for (const OldRecord& record : wanted_) store_.read(record.extent, text_);
    records_.clear();
    for (std::size_t offset = 0; const OldRecord& record : wanted_) {
      offset += records_.emplace_back(text_.view().substr(offset, record.extent.size)).size();
    }
    std::vector<BadRecord> bad;
    identifier_.identify(records_, bad);
    if (!bad.empty() ||
        !std::ranges::equal(identifier_.hash_values(), wanted_, {}, {}, &OldRecord::value)) {
      if (!bad.empty() && bad.front().error.status == Status::out_of_memory) throw std::bad_alloc();
      source_.input().fail_as_changed();
    }
    wanted_.clear();
    wanted_bytes_ = 0;
    return identifier_;
  }

 private:
  Identifier identifier_;
  const Source& source_;
  const RecordStore& store_;
  std::vector<OldRecord> wanted_;
  std::uint64_t wanted_bytes_ = 0;
  os::Block text_;
  std::vector<std::string_view> records_;
};

// `+ id=7 {"id":7}`, or with no key `+ {"id":7}`
std::string whole_record_line(char sign, const Identity& identity, Identifier& records,
                              std::size_t index) {
  std::string line{sign, ' '};
  if (!identity.key.empty()) line.append(records.key_text(index)).push_back(' ');
  return line.append(with_exact_numbers(*to_text(records.value(index).bytes()))) += '\n';
}

// What both kinds of comparison keep of A.
struct Comparison : RecordDiff {
  Comparison(const RecordDiff& diff, Source& a) : RecordDiff(diff), old_source(a), store(a) {}

  [[nodiscard]] Rereader rereader() const { return {identity, old_source, store}; }

  // `for_each(remove)` calls remove(record) for each that B lacks.
  template <class ForEach>
  void print_removed(ForEach for_each) const {
    Rereader removed = rereader();
    const auto print = [&] {
      const std::size_t count = removed.count();
      Identifier& records = removed.read();
      for (std::size_t i = 0; i < count; ++i) {
        printer.print(whole_record_line('-', identity, records, i));
      }
    };
    for_each([&](const OldRecord& record) {
      removed.add(record);
      if (removed.has_a_batch()) print();
    });
    print();
  }

  const Source& old_source;
  RecordStore store;
};

// With no key, records are counted by their values.

struct Multisets : Comparison {
  using Comparison::Comparison;

  struct Entry {
    Digest key;
    Extent extent;
    std::uint64_t unmatched;
  };

  DigestTable<Entry> table;
};

class CountingJob final : public BatchJob {
 public:
  CountingJob(Multisets& sets, bool is_a) : sets_(sets), is_a_(is_a), records_(sets.identity) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    records_.identify(records, bad);
  }

  void deliver(const RecordBatch& batch, std::size_t begin, std::size_t end) override {
    const std::span<const Digest> keys = records_.keys();
    for (std::size_t i = begin; i < end; ++i) {
      sets_.table.look_ahead(keys, i);
      Multisets::Entry* const entry = sets_.table.find(keys[i]);
      if (is_a_ && entry == nullptr) {
        sets_.table.insert({keys[i], sets_.store.add(batch, i), 1});
      } else if (is_a_) {
        ++entry->unmatched;
      } else if (entry != nullptr && entry->unmatched != 0) {
        --entry->unmatched;
      } else {
        sets_.printer.print(whole_record_line('+', sets_.identity, records_, i));
      }
    }
  }

 private:
  Multisets& sets_;
  bool is_a_;
  Identifier records_;
};

void diff_multisets(const RecordDiff& diff, Source& a, Source& b) {
  Multisets sets(diff, a);
  for (const bool is_a : {true, false}) diff.stream.run<CountingJob>(is_a ? a : b, sets, is_a);
  sets.print_removed([&](auto remove) {
    for (const Multisets::Entry& entry : sets.table.entries()) {
      for (std::uint64_t i = 0; i < entry.unmatched; ++i) remove({entry.key, entry.extent});
    }
  });
}

// With a key, A is indexed. Threads then look up the records of B and compare those that differ.

// Half a SHA-256 finds a key. Whether two records are equal is decided by the whole of theirs.
using ShortDigest = Checksum<16>;

ShortDigest shortened(const Digest& digest) {
  ShortDigest half{};
  std::copy_n(digest.bytes.begin(), half.bytes.size(), half.bytes.begin());
  return half;
}

struct KeyedSets : Comparison {
  using Comparison::Comparison;

  struct Entry {
    ShortDigest key;
    OldRecord record;
  };
  struct AddedKey {
    ShortDigest key;
  };

  void refuse_repeat(const RecordBatch& batch, const Identifier& records, std::size_t index) const {
    constexpr std::size_t kLongestShown = 200;
    const std::string key = records.key_text(index);
    stream.refuse(batch, {index,
                          {},
                          std::format("repeated key {}{}", printable(key.substr(0, kLongestShown)),
                                      key.size() > kLongestShown ? "..." : "")});
  }

  DigestTable<Entry> table;
  std::vector<bool> matched;  // for each entry
  DigestTable<AddedKey> added;
};

class IndexingJob final : public BatchJob {
 public:
  explicit IndexingJob(KeyedSets& sets) : sets_(sets), records_(sets.identity) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    records_.identify(records, bad);
    values_ = records_.hash_values();
  }

  void deliver(const RecordBatch& batch, std::size_t begin, std::size_t end) override {
    const std::span<const Digest> keys = records_.keys();
    for (std::size_t i = begin; i < end; ++i) {
      sets_.table.look_ahead(keys, i);
      const OldRecord record{values_[i], sets_.store.add(batch, i)};
      if (!sets_.table.insert({shortened(keys[i]), record}).is_new) {
        sets_.refuse_repeat(batch, records_, i);
      }
    }
  }

 private:
  KeyedSets& sets_;
  Identifier records_;
  std::span<const Digest> values_;
};

class MatchingJob final : public BatchJob {
 public:
  explicit MatchingJob(KeyedSets& sets)
      : sets_(sets), records_(sets.identity), rereader_(sets.rereader()) {}

  void prepare(Records records, std::vector<BadRecord>& bad) override {
    records_.identify(records, bad);
    look_up(bad);
    const Sink keep = [this](std::string_view line) { lines_.append(line); };
    lines_.restart(records);
    for (std::size_t begin = 0, end = 0; begin < records.size(); begin = end) {
      // The old records may be much larger than the new.
      for (; end < records.size() && !rereader_.has_a_batch(); ++end) {
        if (matches_[end].is_changed()) rereader_.add(matches_[end].entry->record);
      }
      Identifier& old = rereader_.read();
      for (std::size_t i = begin, next_old = 0; i < end; ++i) {
        if (matches_[i].differs) describe(i, old, matches_[i].is_changed() ? next_old++ : 0, keep);
        lines_.end_record();
      }
    }
  }

  void deliver(const RecordBatch& batch, std::size_t begin, std::size_t end) override {
    for (std::size_t i = begin; i < end; ++i) {
      if (is_first_with_its_key(i)) continue;
      print(begin, i);
      sets_.refuse_repeat(batch, records_, i);
      begin = i + 1;
    }
    print(begin, end);
  }

 private:
  struct Match {
    const KeyedSets::Entry* entry = nullptr;
    bool differs = false;

    [[nodiscard]] bool is_changed() const { return differs && entry != nullptr; }
  };

  void look_up(const std::vector<BadRecord>& bad) {
    const std::span<const Digest> keys = records_.keys();
    const std::span<const Digest> values = records_.hash_values();
    matches_.clear();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      sets_.table.look_ahead(keys, i);
      const KeyedSets::Entry* const entry = sets_.table.find(shortened(keys[i]));
      matches_.push_back({entry, entry == nullptr || entry->record.value != values[i]});
    }
    for (const BadRecord& record : bad) matches_[record.index] = {};
  }

  void describe(std::size_t index, Identifier& old, std::size_t old_index, const Sink& sink) {
    if (!matches_[index].is_changed()) {
      return sink(whole_record_line('+', sets_.identity, records_, index));
    }
    list_changes(old.value(old_index), records_.value(index), sets_.aligned,
                 records_.key_text(index), sink);
  }

  bool is_first_with_its_key(std::size_t index) {
    const KeyedSets::Entry* const entry = matches_[index].entry;
    if (entry == nullptr) return sets_.added.insert({shortened(records_.keys()[index])}).is_new;
    auto matched = sets_.matched[entry - sets_.table.entries().data()];
    if (matched) return false;
    matched = true;
    return true;
  }

  void print(std::size_t begin, std::size_t end) {
    const Sink sink = [this](std::string_view lines) { sets_.printer.print(lines); };
    lines_.send(begin, end, sink, [&](std::size_t i) {
      if (matches_[i].is_changed()) rereader_.add(matches_[i].entry->record);
      if (matches_[i].differs) describe(i, rereader_.read(), 0, sink);
    });
  }

  KeyedSets& sets_;
  Identifier records_;
  Rereader rereader_;
  std::vector<Match> matches_;
  ResultBuffer lines_;
};

void diff_by_key(const RecordDiff& diff, Source& a, Source& b) {
  KeyedSets sets(diff, a);
  diff.stream.run<IndexingJob>(a, sets);
  const std::span<const KeyedSets::Entry> entries = sets.table.entries();
  sets.matched.resize(entries.size());
  diff.stream.run<MatchingJob>(b, sets);
  sets.print_removed([&](auto remove) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!sets.matched[i]) remove(entries[i].record);
    }
  });
}

}  // namespace

void diff_records(const RecordDiff& diff, Source& a, Source& b) {
  diff.identity.key.empty() ? diff_multisets(diff, a, b) : diff_by_key(diff, a, b);
}

}  // namespace canon::cli
