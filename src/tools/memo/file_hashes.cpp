#include "tools/memo/file_hashes.hpp"

#include <algorithm>
#include <system_error>

#include "tools/common/host.hpp"
#include "tools/memo/thread.hpp"

namespace canon::memo {

using namespace std::chrono_literals;

namespace {

std::array<std::int64_t, 5> packed(const os::Stamp& stamp) {
  return {stamp.device, stamp.inode, stamp.size, stamp.modified, stamp.changed};
}

}  // namespace

// Files are stamped from a clock that ticks every 10 ms at worst. A file system that keeps whole
// seconds may round to two.
std::chrono::nanoseconds time_to_settle(const os::Stamp& stamp, std::int64_t now) {
  const std::chrono::nanoseconds tick = stamp.changed % 1'000'000'000 == 0 ? 2020ms : 20ms;
  if (stamp.changed > now) return tick;
  if (stamp.changed < now - tick.count()) return 0ns;
  return tick - std::chrono::nanoseconds(now - stamp.changed);
}

FileHashes::FileHashes(const Cache& cache, const Digest& name)
    : cache_(cache), name_(name), loading_(os::start_helper([this] { load(); })) {}

void FileHashes::finish_loading() {
  std::call_once(loaded_once_, [&] { loading_.joinable() ? loading_.join() : load(); });
}

void FileHashes::load() noexcept {
  try {
    KnownFiles files = cache_.read<KnownFiles>(Shelf::known, name_).value_or(KnownFiles());
    used_ = std::vector<std::atomic<bool>>(files.size());
    loaded_ = std::move(files);
  } catch (const std::exception& trouble) {
    say(trouble.what());
    damaged_ = true;
  }
}

std::optional<Digest> FileHashes::recall(const std::string& known_as, const os::Stamp& stamp) {
  finish_loading();
  const auto known = std::partition_point(
      loaded_.begin(), loaded_.end(), [&](const auto& file) { return file.path.text < known_as; });
  if (known != loaded_.end() && known->path.text == known_as && known->stamp == packed(stamp)) {
    used_[known - loaded_.begin()].store(true, std::memory_order_relaxed);
    return known->content;
  }
  const std::lock_guard lock(learning_);
  const auto learned = learned_.find(known_as);
  if (learned != learned_.end() && learned->second.first == stamp) return learned->second.second;
  return std::nullopt;
}

Digest FileHashes::of(const std::string& path, const os::Stamp& stamp,
                      const std::string& known_as) {
  if (const std::optional<Digest> content = recall(known_as, stamp)) return *content;
  const bool settled = time_to_settle(stamp, os::now()) == 0ns;
  const os::Descriptor file = os::Descriptor::open_to_read(path);
  std::int64_t size = 0;
  const Digest content = sha256(file, [&](std::string_view piece) { size += std::ssize(piece); });
  // The files of /proc and /sys claim a size that is not theirs, and change under the same stamp.
  if (settled && os::facts_of(file).stamp == stamp && size == stamp.size) {
    const std::lock_guard lock(learning_);
    learned_[known_as] = {stamp, content};
  }
  return content;
}

bool FileHashes::is_stored(const Digest& content) {
  const std::string path = cache_.path(Shelf::contents, content);
  try {
    const std::optional<os::Facts> facts = os::look_at(path);
    return facts && facts->type == os::FileType::file &&
           of(path, facts->stamp, content.hex()) == content;
  } catch (const std::system_error&) {
    return false;
  }
}

void FileHashes::save() noexcept {
  try {
    finish_loading();
    if (learned_.empty() && !damaged_) return os::touch(cache_.path(Shelf::known, name_));
    KnownFiles kept;
    for (const auto& [path, file] : learned_)
      kept.push_back({{path}, packed(file.first), file.second});
    const std::size_t learned = kept.size();
    for (std::size_t i = 0; i < loaded_.size(); ++i) {
      if (used_[i] && !learned_.contains(loaded_[i].path.text)) kept.push_back(loaded_[i]);
    }
    std::inplace_merge(kept.begin(), kept.begin() + learned, kept.end(),
                       [](const auto& a, const auto& b) { return a.path.text < b.path.text; });
    cache_.make_shelves();
    cache_.write(Shelf::known, name_, seal(kept));
  } catch (const std::exception&) {
    // The files will be read again.
  }
}

}  // namespace canon::memo
