// The cache folder: files that are named by a hash and appear whole or not at all.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "tools/common/memory.hpp"
#include "tools/memo/content.hpp"
#include "tools/memo/locks.hpp"
#include "tools/memo/records.hpp"
#include "tools/memo/report.hpp"

namespace canon::memo {

enum class Shelf : std::uint8_t {
  runs,      // a StoredRun, by its key
  jobs,      // the Key of a job's last stored run
  known,     // KnownFiles, by working folder and outputs
  contents,  // the bytes of a file or a log, by their SHA-256
};

// Several threads may use one at once.
class Cache {
 public:
  // Touches nothing. `folder` is resolved.
  explicit Cache(std::string folder);

  [[nodiscard]] const std::string& folder() const noexcept { return folder_; }
  // The two names in the folder that are Memo's.
  [[nodiscard]] const std::string& mark() const noexcept { return mark_; }
  [[nodiscard]] const std::string& store() const noexcept { return store_; }

  [[nodiscard]] bool is_marked() const;
  // Takes the folder's lock. Readers and writers share it, and whoever removes anything has it
  // alone. The first form makes the folder if it can.
  [[nodiscard]] os::Descriptor lock(os::Sharing sharing) const;
  [[nodiscard]] os::Descriptor lock_if_there(os::Sharing sharing) const;

  // Removes the half-written files of killed runs. The first form needs the exclusive lock; the
  // second takes it if it is free and there is anything to do.
  void sweep() const;
  void sweep_if_idle() const;

  [[nodiscard]] std::string path(Shelf shelf, const Digest& name) const;
  [[nodiscard]] std::vector<Digest> names(Shelf shelf) const;

  // Nothing if there is no such record. Throws Damage.
  template <class Record>
  [[nodiscard]] std::optional<Record> read(Shelf shelf, const Digest& name) const {
    const std::optional<os::Block> bytes = read_bytes(shelf, name);
    if (!bytes) return std::nullopt;
    std::optional<Record> record = unseal<Record>(as_bytes(bytes->view()));
    if (!record) throw damage(shelf, name);
    return record;
  }

  // Call it before writing.
  void make_shelves() const;
  void write(Shelf shelf, const Digest& name, Bytes bytes) const;
  // Throws if the file no longer has that content.
  void add_content(const Digest& content, const os::Descriptor& file) const;
  // A file with no name, which goes when it is closed.
  [[nodiscard]] os::Descriptor scratch_file() const;

  // Reads a content and returns its open file. Throws Damage, perhaps after `sink` has had some.
  os::Descriptor read_content(const Digest& content, const Sink& sink = {}) const;
  // Whether reading it just now gave the right bytes.
  [[nodiscard]] bool holds(const Digest& content) const;

  [[nodiscard]] Damage damage(Shelf shelf, const Digest& name) const;

 private:
  void make_store() const;
  [[nodiscard]] std::optional<os::Block> read_bytes(Shelf shelf, const Digest& name) const;
  void publish(const std::string& path,
               const std::function<void(const os::Descriptor&)>& fill) const;

  std::string folder_;
  std::string mark_;
  std::string store_;
  std::string unfinished_;
  std::array<std::string, 4> shelves_;
};

}  // namespace canon::memo
