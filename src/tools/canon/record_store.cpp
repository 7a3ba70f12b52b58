#include "tools/canon/record_store.hpp"

#include "tools/common/host.hpp"

namespace canon::cli {

Extent Spool::add(std::string_view record) {
  if (latest_.size() >= 4 << 20) {
    if (!file_) {
      const std::string folder = os::variable("TMPDIR").value_or("");
      file_ = os::create_unnamed_file(folder.empty() ? "/tmp" : folder);
    }
    file_.write(latest_.view());
    written_ += latest_.size();
    latest_.truncate(0);
  }
  const Extent extent{written_ + latest_.size(), record.size()};
  latest_.append(record);
  return extent;
}

void Spool::read(Extent extent, std::span<char> room) const {
  if (extent.offset >= written_) {
    latest_.view().copy(room.data(), extent.size, extent.offset - written_);
    return;
  }
  for (std::size_t done = 0; done < extent.size;) {
    const std::size_t count =
        os::read_at(file_, extent.offset + done, room.subspan(done, extent.size - done));
    if (count == 0) throw Failure(printable(file_.name()) + ": the file was cut short");
    done += count;
  }
}

Extent RecordStore::add(const RecordBatch& batch, std::size_t index) {
  const std::string_view record = batch.records[index];
  if (!in_source_) return spool_.add(record);
  return {batch.excerpt().offset_of(record.data()), record.size()};
}

void RecordStore::read(Extent extent, os::Block& into) const {
  const std::span<char> room = into.room(extent.size);
  if (!in_source_) {
    spool_.read(extent, room);
  } else if (source_.input().read_at(extent.offset, room) != extent.size) {
    source_.input().fail_as_changed();
  }
  into.extend(extent.size);
}

}  // namespace canon::cli
