#include "tools/memo/file_hashes.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <climits>
#include <csignal>
#include <ranges>
#include <system_error>

#include "tools/common/host.hpp"

namespace canon::memo {
namespace {

using namespace std::chrono_literals;

// The hash of such a file outside the project, a compiler for one, is remembered for all jobs.
constexpr std::int64_t kLargeFile = 1 << 20;

template <class Plain>
Bytes bytes_of(std::span<const Plain> items) {
  return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size_bytes()};
}

Digest hash_of(const os::Stamp& stamp) {
  return Hasher().add(bytes_of(std::span(&stamp, 1))).digest();
}

// Whether the next change will give the file a later ctime than this one.
bool ctime_will_move(const os::Descriptor& file, const os::Stamp& stamp) {
  constexpr long kZfs = 0x2fc12fc1;
  constexpr long kBcachefs = 0xca451a4e;
  // Not tmpfs, where a write through a mapping leaves it; nor squashfs, FAT or a remote one.
  constexpr std::array<long, 7> kTrusted{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                         F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC, kZfs,
                                         kBcachefs};
  struct statfs system{};
  if (::fstatfs(file.number(), &system) != 0 || !std::ranges::contains(kTrusted, system.f_type)) {
    return false;
  }
  // The clock of files ticks every 10 ms at worst. Whole seconds may be rounded to two, and in an
  // overlay they betray an image below it.
  const bool coarse = stamp.changed % 1'000'000'000 == 0;
  if (coarse && system.f_type == OVERLAYFS_SUPER_MAGIC) return false;
  return std::chrono::nanoseconds(os::now() - stamp.changed) > (coarse ? 2020ms : 20ms);
}

// A writer may have the file mapped. The kernel grants a read lease only if there is none, and only
// to the owner; the system's own files are taken on trust.
bool may_have_a_writer(const os::Descriptor& file) {
  ::fcntl(file.number(), F_SETSIG, SIGURG);  // for a broken lease; the default would kill us
  if (::fcntl(file.number(), F_SETLEASE, F_RDLCK) != 0) {
    return errno != EACCES || os::facts_of(file).owner != 0;
  }
  ::fcntl(file.number(), F_SETLEASE, F_UNLCK);
  return false;
}

}  // namespace

Observation look_at(const std::string& path, os::Looker* looker) {
  Observation seen;
  try {
    const auto facts = looker != nullptr ? looker->look_at(path) : os::look_at(path);
    if (!facts) return seen;
    seen.facts = *facts;
    switch (facts->type) {
      case os::FileType::file: seen.state = {Kind::file, facts->mode}; break;
      case os::FileType::folder: seen.state = {Kind::folder, facts->mode}; break;
      case os::FileType::link:
        seen.target = os::read_link(path);
        seen.state = {Kind::link, 0, sha256(seen.target)};
        break;
      default: seen.state.kind = Kind::special;
    }
  } catch (const std::system_error& failure) {
    if (path.size() >= PATH_MAX) throw;
    if (failure.code() == std::errc::permission_denied) seen.state.kind = Kind::special;
  }
  return seen;
}

std::string join_entries(const std::vector<os::Listed>& entries) {
  std::string text;
  for (const auto& [name, type] : entries) {
    text.append(1, static_cast<char>('0' + std::to_underlying(type))).append(name).append(1, '\0');
  }
  return text;
}

std::vector<os::Listed> split_entries(std::string_view text) {
  std::vector<os::Listed> entries;
  for (const auto entry : std::views::split(text, '\0')) {
    if (entry.empty()) continue;
    entries.push_back(
        {{entry.begin() + 1, entry.end()}, static_cast<os::FileType>(entry[0] - '0')});
  }
  return entries;
}

FileHashes::Entry FileHashes::Table::operator[](std::size_t index) const {
  Entry entry{};
  std::memcpy(&entry, &saved.hashes[index * sizeof entry], sizeof entry);
  return entry;
}

FileHashes::FileHashes(const Job& job) : job_(job), loaded_(load(job.id)), used_(loaded_.size()) {
  last_run = loaded_.saved.last_run.text;
}

FileHashes::Table FileHashes::load(const Digest& name) {
  try {
    std::optional<os::Block> record = read_record_bytes(job_.cache.saved_hashes(name));
    if (!record) return {};
    const std::optional<SavedHashes> saved = unseal<SavedHashes>(as_bytes(record->view()));
    if (!saved) throw Damage(job_.cache.saved_hashes(name));
    return {std::move(*record), *saved};
  } catch (const Damage& damage) {
    say(damage.what());
    damaged_ = true;
    return {};
  }
}

std::optional<FileHashes::Entry> FileHashes::recall(const os::Stamp& stamp) {
  const auto indexes = std::views::iota(std::size_t{0}, loaded_.size());
  const auto found = std::ranges::partition_point(
      indexes, [&](std::size_t i) { return loaded_[i].stamp < stamp; });
  if (found != indexes.end() && loaded_[*found].stamp == stamp) {
    used_[*found].store(true, std::memory_order_relaxed);
    return loaded_[*found];
  }
  const std::lock_guard lock(learning_);
  const auto learned = learned_.find(stamp);
  return learned == learned_.end() ? std::nullopt : std::optional(learned->second);
}

void FileHashes::learn(const Entry& entry) {
  const std::lock_guard lock(learning_);
  learned_[entry.stamp] = entry;
}

FileHashes::Entry FileHashes::read_file(const std::string& path, const os::Stamp& stamp) {
  const bool for_all = stamp.size >= kLargeFile && path.starts_with('/') &&
                       !within(path, job_.folder) && !job_.owns(path) && !job_.cache.owns(path);
  if (for_all) {
    if (const Table shared = load(hash_of(stamp)); shared.size() == 1) {
      learn(shared[0]);
      return shared[0];
    }
  }
  const os::Descriptor file = os::open_regular(path);
  const bool trusted = ctime_will_move(file, stamp) && !may_have_a_writer(file);
  ProjectPathSearch search(job_);
  const Sink look_for_path = [&](std::string_view piece) { search.add(piece); };
  const Entry entry{stamp, sha256(file, for_all ? Sink() : look_for_path), search.found()};
  if (trusted && os::facts_of(file).stamp == stamp) {
    learn(entry);
    const std::lock_guard lock(learning_);
    if (for_all) learned_for_all_[hash_of(stamp)] = entry;
  }
  return entry;
}

void FileHashes::add_content(const std::string& path, Observation& seen) {
  if (seen.state.kind == Kind::link) {
    seen.names_project = ProjectPathSearch(job_).add(seen.target).found();
  }
  if (seen.state.kind != Kind::file) return;
  try {
    std::optional<Entry> entry = recall(seen.facts.stamp);
    if (!entry) entry = read_file(path, seen.facts.stamp);
    seen.state.content = entry->content;
    seen.names_project = entry->names_project != 0;
  } catch (const std::system_error&) {
    seen.state.content = hash_of(seen.facts.stamp);  // all that can be known of an unreadable file
  }
}

Observation FileHashes::observe(const std::string& path, os::Looker* looker) {
  Observation seen = look_at(path, looker);
  add_content(path, seen);
  return seen;
}

Digest FileHashes::hash_of_listing(const std::string& path, const os::Stamp& stamp) {
  if (const std::optional<Entry> known = recall(stamp)) return known->content;
  const os::Descriptor folder = os::Descriptor::open(path, O_RDONLY | O_DIRECTORY);
  const bool trusted = ctime_will_move(folder, stamp);
  const Entry entry{stamp, sha256(join_entries(os::list_folder(path))), 0};
  if (trusted && os::facts_of(folder).stamp == stamp) learn(entry);
  return entry.content;
}

void FileHashes::save() noexcept {
  const Cache& cache = job_.cache;
  try {
    if (learned_.empty() && !damaged_ && last_run == loaded_.saved.last_run.text) {
      return os::touch(cache.saved_hashes(job_.id));
    }
    std::vector kept(std::from_range, learned_ | std::views::values);
    for (std::size_t i = 0; i < loaded_.size(); ++i) {
      if (used_[i]) kept.push_back(loaded_[i]);
    }
    std::ranges::inplace_merge(kept, kept.begin() + std::ssize(learned_), {}, &Entry::stamp);
    cache.make_folders();
    cache.write(cache.saved_hashes(job_.id), seal(SavedHashes{{last_run}, bytes_of<Entry>(kept)}));
    for (const auto& [name, entry] : learned_for_all_) {
      cache.write(cache.saved_hashes(name), seal(SavedHashes{{}, bytes_of(std::span(&entry, 1))}));
    }
  } catch (const std::exception&) {
    // The files will be read again.
  }
}

}  // namespace canon::memo
