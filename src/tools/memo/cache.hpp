// The cache folder: files that are named by a hash and appear whole or not at all.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "tools/common/memory.hpp"
#include "tools/memo/locks.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/records.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {

using Sink = std::function<void(std::string_view)>;

// Hashes a file from `offset` to its end without moving its position, and gives each piece to
// `sink` if there is one.
Digest sha256(const os::Descriptor& file, const Sink& sink = {}, std::uint64_t offset = 0);

// The paths in a folder whose names are hashes, the most recently modified first.
std::vector<std::string> hash_named(const std::string& folder);

// Nothing if there is no such file. Throws Damage.
std::optional<os::Block> read_record_bytes(const std::string& path);

template <class Record>
std::optional<Record> read_record(const std::string& path) {
  const std::optional<os::Block> bytes = read_record_bytes(path);
  if (!bytes) return std::nullopt;
  std::optional<Record> record = unseal<Record>(as_bytes(bytes->view()));
  if (!record) throw Damage(path);
  return record;
}

// A run's hits are counted by the size of a file beside it.
inline std::string hits_path(const std::string& run) { return run + ".hits"; }
void count_hit(const std::string& run) noexcept;
void remove_run(const std::string& run);

// Several threads may use one at once.
class Cache {
 public:
  // Touches nothing. `folder` is resolved.
  explicit Cache(std::string folder);

  [[nodiscard]] const std::string& folder() const noexcept { return folder_; }
  [[nodiscard]] const std::string& store() const noexcept { return store_; }
  [[nodiscard]] std::string former_store() const { return join(folder_, "bxm-memo-1"); }
  [[nodiscard]] bool is_marked() const;
  // The folder may hold a user's files too.
  [[nodiscard]] bool owns(std::string_view path) const;

  [[nodiscard]] std::string runs_of(const Key& key) const { return path("runs", hash_of(key)); }
  [[nodiscard]] std::string saved_hashes(const Digest& name) const { return path("hashes", name); }
  [[nodiscard]] std::string content(const Digest& name) const { return path("contents", name); }

  // Takes the store's lock, and makes the store if it can. Readers and writers share the lock, and
  // gc has it alone. Nothing that a run restores depends on its working.
  [[nodiscard]] os::Descriptor lock(Sharing sharing) const;

  // Removes the half-written files of killed runs. The first form needs the exclusive lock; the
  // second takes it if it is free and there is anything to do.
  void sweep() const;
  void sweep_if_idle() const;

  // Call it before writing.
  void make_folders() const;
  void write(const std::string& path, Bytes bytes) const;
  // Does nothing if the cache has a sound copy. Throws if the file no longer has that content.
  void add_content(const Digest& name, const os::Descriptor& file) const;
  // A file with no name, which goes when it is closed.
  [[nodiscard]] os::Descriptor scratch_file() const;
  [[nodiscard]] std::uint64_t bytes_written() const noexcept { return written_; }

  // Reads a content and returns its open file. Throws Damage, perhaps after `sink` has had some.
  os::Descriptor read_content(const Digest& name, const Sink& sink = {}) const;

 private:
  [[nodiscard]] std::string path(std::string_view part, const Digest& name) const {
    return join(join(store_, part), name.hex());
  }
  void make_store() const;
  void publish(const std::string& path,
               const std::function<void(const os::Descriptor&)>& fill) const;

  std::string folder_;
  std::string store_;
  std::string unfinished_;
  mutable std::atomic<std::uint64_t> written_ = 0;
};

}  // namespace canon::memo
