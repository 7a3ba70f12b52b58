// What a command has done to each path.
//
// The tracer reports a system call before it runs, and never learns how it went. So each path is
// observed when it is first named, which gives its state before the run, and again at the end.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "tools/memo/file_hashes.hpp"

namespace canon::memo {

// Whether a command that looked at a path, and then changed it, may have gone by what it found.
enum class Look : std::uint8_t {
  none,
  before_writing,       // no: the tool would write the same either way
  before_writing_file,  // only if it became a folder, as for cp
  decisive,
};

enum class Zone : std::uint8_t {
  tracked,
  tool_cache,  // what the command changes here counts for nothing
  ignored,
};

// A name that we may not look at could be a folder.
inline bool may_hold_entries(const State& state) {
  return state.kind == Kind::folder || state.kind == Kind::special;
}

// A path with no link on the way to it.
struct Node {
  std::string path;
  Node* parent = nullptr;
  std::map<std::string, std::unique_ptr<Node>, std::less<>> children;
  Zone zone = Zone::tracked;
  bool in_project = false;
  bool reached_from_root = false;
  bool reached_from_project = false;  // by way of ".."
  Observation before;

  Look look = Look::none;
  pid_t copier = 0;                // the first whose look was before_writing_file
  bool read = false;               // its state before the run was used
  bool opened_or_created = false;  // the same, but an empty file would have done for none
  bool in_place = false;
  std::int64_t first_write = 0;  // times count system calls, from 1
  std::int64_t last_write = 0;

  std::optional<std::string> entries;  // before the run, if it was listed
  os::Stamp listed_stamp;
  std::int64_t first_decisive_listing = 0;

  [[nodiscard]] bool written() const { return first_write != 0; }
};

// Any function throws NotCacheable once it is clear that the run cannot be stored.
class AccessLog {
 public:
  struct Caller {
    pid_t thread = 0;
    // Is told the path in /proc of each descriptor that a path leads through.
    std::function<void(const std::string&)> on_descriptor;
  };

  AccessLog(const Job& job, FileHashes& hashes);

  // A path that has no link in it, such as the kernel gives for a descriptor.
  Node& at(std::string_view path);
  // Follows a path as the kernel is about to, and records the links on the way.
  Node& resolve(const Caller& caller, Node& base, std::string_view path, bool follow_last);

  // `kind_of_look` is asked only if the answer matters.
  void look(Node& node, const std::function<Look()>& kind_of_look);
  void list(Node& node, const std::function<Look()>& kind_of_look);
  void read(Node& node);
  // The call may make, replace or remove the node, or with `in_place` write into it.
  void write(Node& node, bool in_place = false);
  void move(Node& from, Node& to);
  // The file gains or loses a name, which moves its ctime under all its names.
  void relink(const Node& node);

  // Once the command has ended: fills in the inputs, listings and changes, and binds the run to the
  // project's path if it must.
  void summarize(StoredRun& run);

 private:
  class Summary;

  Node& child(Node& parent, std::string_view name, bool* is_new = nullptr);
  [[nodiscard]] Zone zone_of(const Node& node) const;
  [[nodiscard]] bool is_original(const Node& node) const;
  void require_unchanged(const Node& node, const Observation& now) const;
  void record_entries(Node& folder);
  [[noreturn]] void refuse_change_to(const Node& node) const;

  const Job& job_;
  FileHashes& hashes_;
  std::vector<std::pair<std::string, Zone>> zones_;  // a final * matches the rest of a name
  std::string temporary_folder_;
  Node root_;
  Node* project_ = nullptr;
  std::set<std::pair<std::int64_t, std::int64_t>> relinked_;  // devices and inodes
  pid_t caller_ = 0;  // these two are of the last path that was resolved
  bool ended_in_link_ = false;
  std::int64_t time_ = 0;
  bool bound_ = false;
};

}  // namespace canon::memo
