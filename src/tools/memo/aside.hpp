// Keeping an old output out of the command's way, and safe from it.
//
// It waits in the state folder, where a command that searches or cleans the checkout cannot find
// it. Its name there says what the next run must do if this one is killed:
//
//   partial   a copy from another file system is under way; remove it
//   waiting   the command has not succeeded; put back whatever it did not write anew
//   spent     discard it
#pragma once

#include <string>

#include "tools/memo/file_hashes.hpp"
#include "tools/memo/job.hpp"

namespace canon::memo {

// Needs the lock on the output. Each step does nothing if there is nothing for it to do.
class Aside {
 public:
  Aside(const Job& job, const Output& output);

  // Leaves the output absent, or an empty folder if it was a folder.
  void take() const;
  // One of these two follows take(), and clear() follows them. That needs the cache's lock.
  void put_back() const;
  void let_go() const;
  void clear(FileHashes& hashes) const;

  // Finishes whatever a killed run left of this output, here and beside it.
  void finish_earlier_run(FileHashes& hashes) const;

 private:
  void merge(const std::string& from, const std::string& to) const;

  const Job& job_;
  const Output& output_;
  std::string folder_;
  std::string waiting_;
  std::string spent_;
};

// Moves to the recovery folder what killed runs set aside before `time` and nobody came back for.
void recover_abandoned_asides(const std::string& state, std::int64_t time);

}  // namespace canon::memo
