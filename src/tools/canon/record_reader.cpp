#include "tools/canon/record_reader.hpp"

#include <canon/split.hpp>
#include <canon/view.hpp>

#include <algorithm>

namespace canon::cli {
namespace {

class LineReader final : public RecordReader {
 public:
  explicit LineReader(Source& source) : RecordReader(source, Framing::lines) {}

  void find_records(RecordBatch& batch) const override {
    if (!batch.records.empty()) return;
    std::string_view rest = batch.own.text();
    while (const auto record = next_line(rest)) batch.records.push_back(*record);
  }

 private:
  bool fill(RecordBatch& batch) override {
    // A byte-order mark and a carriage return do not count towards a line's size.
    constexpr std::size_t kExtras = kUtf8Mark.size() + 1;
    os::Block& data = begin_batch(batch);
    for (;;) {
      const std::size_t searched = data.size();
      if (searched > source().max_size() + kExtras) {
        batch.records.push_back(data.view());
        end_batch(data, searched);
        return true;
      }
      if (!read_more(data)) {
        end_batch(data, searched);
        return searched != 0;
      }
      if (data.view().find('\n', searched) != std::string_view::npos) {
        end_batch(data, data.view().rfind('\n') + 1);
        return true;
      }
    }
  }
};

class SequenceReader final : public RecordReader {
 public:
  explicit SequenceReader(Source& source) : RecordReader(source, Framing::sequence) {}

 private:
  using Clock = std::chrono::steady_clock;

  bool fill(RecordBatch& batch) override {
    os::Block& data = begin_batch(batch);
    Clock::time_point next_search;
    while (!ended_ && batch.records.empty()) {
      ended_ = !read_more(data);
      read_until(data, next_search);
      const auto start = Clock::now();
      if (const std::size_t size = take_values(data.view(), batch); size != 0)
        end_batch(data, size);
      // An unfinished value has to be checked from its start each time. Reading on for some
      // multiple of what that took keeps the total linear, however the value trickles in.
      next_search = start + 8 * (Clock::now() - start);
    }
    return !batch.records.empty();
  }

  // Stops early once the data has doubled, which is as good for the total and bounds the memory.
  void read_until(os::Block& data, Clock::time_point deadline) {
    const std::uint64_t enough = std::min<std::uint64_t>(2 * data.size(), source().max_size());
    while (!ended_ && data.size() < enough) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (left.count() <= 0 || !source().readable(left)) return;
      ended_ = !read_more(data);
    }
  }

  // Returns how many bytes they take.
  std::size_t take_values(std::string_view data, RecordBatch& batch) {
    std::string_view rest = data;
    while (!rest.empty()) {
      const Lookup value = view_front(as_bytes(rest));
      if (value) {
        batch.records.push_back(as_chars(value->bytes()));
        rest.remove_prefix(value->bytes().size());
        continue;
      }
      const Status status = value.error().status;
      const bool is_cut = status == Status::unexpected_end || status == Status::length_too_large;
      if (is_cut && !ended_ && rest.size() <= source().max_size()) break;
      // What is no value becomes the last record, and is refused in its turn. Where it is damaged,
      // that is the better news than its size.
      batch.records.push_back(is_cut ? rest : rest.substr(0, source().max_size()));
      ended_ = true;
      return data.size();
    }
    return data.size() - rest.size();
  }

  bool ended_ = false;
};

}  // namespace

bool RecordReader::read(RecordBatch& batch) {
  batch.source = &source_;
  batch.framing = framing_;
  batch.records.clear();
  batch.records_before = records_;
  const bool filled = fill(batch);
  records_ += batch.records.size();
  return filled;
}

void RecordReader::use(std::size_t size) {
  position_.advance(unused().substr(0, size));
  used_ += size;
}

bool RecordReader::read_more() {
  if (used_ == unused_.size()) unused_.truncate(used_ = 0);
  return read_more(unused_);
}

bool RecordReader::read_more(os::Block& data) {
  while (!source_.readable(std::chrono::milliseconds(100))) {
    if (cancelled_) throw Failure("the read was cancelled");
  }
  return source_.read_more(data);
}

os::Block& RecordReader::begin_batch(RecordBatch& batch) {
  os::Block& data = batch.own.restart(position_);
  data.append(unused());
  unused_.truncate(used_ = 0);
  return data;
}

void RecordReader::end_batch(os::Block& data, std::size_t size) {
  unused_.append(data.view().substr(size));
  data.truncate(size);
  position_.advance(data.view());
}

std::unique_ptr<RecordReader> read_in_turn(Source& source) {
  if (source.content() == Content::text) return std::make_unique<LineReader>(source);
  return std::make_unique<SequenceReader>(source);
}

}  // namespace canon::cli
