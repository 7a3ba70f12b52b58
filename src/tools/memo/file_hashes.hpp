// The hashes of files, remembered from run to run so that an unchanged file is not read again.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tools/memo/cache.hpp"

namespace canon::memo {

// How much longer a file with this stamp could be written to without getting a new one.
std::chrono::nanoseconds time_to_settle(const os::Stamp& stamp, std::int64_t now);

class FileHashes {
 public:
  // Starts to load what was saved under `name`, on a thread that ends before the first answer.
  // Damage is reported, and nothing is remembered then.
  FileHashes(const Cache& cache, const Digest& name);

  // The content of the regular file at `path`, which has just been seen with `stamp`. It is
  // remembered as `known_as`. Several threads may call this at once.
  Digest of(const std::string& path, const os::Stamp& stamp, const std::string& known_as);
  Digest of(const std::string& path, const os::Stamp& stamp) { return of(path, stamp, path); }

  // Whether the cache has this content. It is read unless it is unchanged since it last was.
  bool is_stored(const Digest& content);

  // Keeps what this run had use for. It needs the cache's lock, and failing only costs time later.
  void save() noexcept;

 private:
  void load() noexcept;
  void finish_loading();
  std::optional<Digest> recall(const std::string& known_as, const os::Stamp& stamp);

  const Cache& cache_;
  Digest name_;
  bool damaged_ = false;
  KnownFiles loaded_;
  std::vector<std::atomic<bool>> used_;
  std::mutex learning_;
  std::map<std::string, std::pair<os::Stamp, Digest>> learned_;
  std::once_flag loaded_once_;
  std::jthread loading_;  // last, since it uses the others
};

}  // namespace canon::memo
