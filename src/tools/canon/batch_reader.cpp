#include "tools/canon/batch_reader.hpp"

#include <canon/convert.hpp>

#include <algorithm>

namespace canon::cli {
namespace {

// Large enough that threads seldom meet, small enough to stay in a core's cache.
constexpr std::size_t kReadSize = 256 << 10;
// A byte-order mark and a carriage return do not count towards a line's size.
constexpr std::size_t kLineExtras = 4;
constexpr std::chrono::milliseconds kStopCheck{100};

bool may_be_incomplete(Status status) {
  return status == Status::unexpected_end || status == Status::length_too_large;
}

}  // namespace

bool BatchReader::read(Batch& batch) {
  os::Block& data = batch.data;
  data.truncate(0);
  batch.records.clear();
  if (ended_) return false;
  data.append(unfinished_.view());
  unfinished_.truncate(0);

  Clock::time_point next_search;
  for (;;) {
    const std::size_t searched = data.size();
    while (!input_.file().readable(kStopCheck)) {
      if (stop_) return false;
    }
    read_more(data);
    read_until(data, next_search);

    const auto start = Clock::now();
    if (const std::size_t size = whole_records(batch, searched); size != 0 || ended_) {
      unfinished_.append(data.view().substr(size));
      data.truncate(size);
      return size != 0;
    }
    if (data.size() > input_.max_size() + kLineExtras) {
      data.truncate(0);
      batch.next_is_too_large = ended_ = true;
      return true;
    }
    // An unfinished value has to be checked from its start each time. Reading on for some multiple
    // of what that took keeps the total linear, however the value trickles in.
    if (framing_ == Framing::sequence) next_search = start + 8 * (Clock::now() - start);
  }
}

void BatchReader::read_more(os::Block& data) {
  const std::size_t count = input_.read(data.room(kReadSize));
  data.extend(count);
  ended_ = count == 0;
}

// Stops early once the data has doubled, which is as good for the total and bounds the memory.
void BatchReader::read_until(os::Block& data, Clock::time_point deadline) {
  const std::uint64_t enough = std::min<std::uint64_t>(2 * data.size(), input_.max_size());
  while (!ended_ && data.size() < enough) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0 || !input_.file().readable(left)) return;
    read_more(data);
  }
}

// How many bytes at the front of the data are ready to be handed out.
std::size_t BatchReader::whole_records(Batch& batch, std::size_t first_new) {
  const std::string_view data = batch.data.view();
  if (framing_ == Framing::lines) {
    if (ended_) return data.size();
    return data.find('\n', first_new) == std::string_view::npos ? 0 : data.rfind('\n') + 1;
  }
  std::string_view rest = data;
  while (!rest.empty()) {
    const Lookup value = view_front(as_bytes(rest));
    if (!value && may_be_incomplete(value.error().status) && !ended_) break;
    // What is no value becomes the last record, and is refused in its turn.
    if (!value) ended_ = true;
    batch.records.push_back(value ? as_chars(value->bytes()) : rest);
    rest.remove_prefix(batch.records.back().size());
  }
  return data.size() - rest.size();
}

void BatchReader::find_records(Batch& batch) const {
  if (framing_ != Framing::lines) return;
  std::string_view rest = batch.data.view();
  const char* const end = rest.data() + rest.size();
  // Line feeds lie only between records, so counting them need not read the records again.
  const char* gap = rest.data();
  std::uint64_t line_feeds = 0;
  while (const auto record = next_line(rest)) {
    line_feeds += std::count(gap, record->data(), '\n');
    gap = record->data() + record->size();
    batch.records.push_back(*record);
  }
  batch.line_feeds = line_feeds + std::count(gap, end, '\n');
}

}  // namespace canon::cli
