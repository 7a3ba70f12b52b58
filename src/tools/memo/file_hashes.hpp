// Looking at files. Their hashes are remembered from run to run by their stamps, where a change to
// the file is sure to change the stamp.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tools/common/files.hpp"
#include "tools/memo/job.hpp"

namespace canon::memo {

// What was at a path at one moment.
struct Observation {
  State state;
  os::Facts facts;
  std::string target{};        // of a link
  bool names_project = false;  // its content holds the project's path
};

// All but a file's content. A final link is not followed.
Observation look_at(const std::string& path, os::Looker* looker = nullptr);

// A folder's entries as one text: for each, in byte order, a digit for its type, its name and NUL.
std::string join_entries(const std::vector<os::Listed>& entries);
std::vector<os::Listed> split_entries(std::string_view text);

// Several threads may use one at once.
class FileHashes {
 public:
  // Loads what was saved for the job in this folder. Damage is reported, and then ignored.
  explicit FileHashes(const Job& job);

  Observation observe(const std::string& path, os::Looker* looker = nullptr);
  // Fills in the content of what look_at() has just found.
  void add_content(const std::string& path, Observation& seen);
  // Of join_entries().
  Digest hash_of_listing(const std::string& path, const os::Stamp& stamp);

  // Keeps what this run had use for. It needs the cache's lock, and failing only costs time later.
  void save() noexcept;

  std::string last_run;  // the path of the result that the job last stored or hit here

 private:
  struct Entry {
    os::Stamp stamp;
    Digest content;
    std::uint64_t names_project;
  };
  struct Table {
    os::Block record;
    SavedHashes saved;

    [[nodiscard]] std::size_t size() const { return saved.hashes.size() / sizeof(Entry); }
    [[nodiscard]] Entry operator[](std::size_t index) const;
  };

  Table load(const Digest& name);
  std::optional<Entry> recall(const os::Stamp& stamp);
  void learn(const Entry& entry);
  Entry read_file(const std::string& path, const os::Stamp& stamp);

  const Job& job_;
  std::atomic<bool> damaged_ = false;
  Table loaded_;
  std::vector<std::atomic<bool>> used_;
  std::mutex learning_;
  std::map<os::Stamp, Entry> learned_;
  std::map<Digest, Entry> learned_for_all_;
};

}  // namespace canon::memo
