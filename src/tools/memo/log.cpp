#include "tools/memo/log.hpp"

#include <algorithm>
#include <system_error>

#include "tools/common/files.hpp"

namespace canon::memo {

void LogRecorder::add(os::Stream stream, std::string_view text) {
  if (failure_) return;
  search_.add(text);
  try {
    if (!file_) file_ = cache_.scratch_file();
    file_.write(text);
  } catch (const std::system_error& failure) {
    failure_ = failure.what();
    file_ = {};
  }
  if (log_.pieces.empty() || log_.pieces.back().first != stream)
    log_.pieces.emplace_back(stream, 0);
  log_.pieces.back().second += static_cast<std::int64_t>(text.size());
}

std::optional<Log> LogRecorder::store() const {
  if (failure_) throw NotCacheable("cannot record what the command printed: " + *failure_);
  if (!file_) return std::nullopt;
  Log log{sha256(file_), log_.pieces};
  cache_.add_content(log.content, file_);
  return log;
}

Replay::Replay(const Cache& cache, const std::optional<Log>& log) {
  if (!log) return;
  log_ = *log;
  file_ = cache.read_content(log_.content);
}

void Replay::play() const {
  char buffer[64 << 10];
  std::uint64_t offset = 0;
  for (const auto& [stream, size] : log_.pieces) {
    const os::Descriptor out = os::own(stream);
    for (const std::uint64_t end = offset + size; offset < end;) {
      const std::size_t wanted = std::min<std::uint64_t>(sizeof buffer, end - offset);
      const std::size_t count = os::read_at(file_, offset, {buffer, wanted});
      if (count == 0) throw Failure(file_.name() + " ends too soon");
      out.write({buffer, count});
      offset += count;
    }
  }
}

}  // namespace canon::memo
