#include "tools/memo/restore.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <system_error>
#include <unordered_map>

#include "tools/common/interrupts.hpp"
#include "tools/memo/parallel.hpp"
#include "tools/memo/paths.hpp"
#include "tools/memo/recovery.hpp"
#include "tools/memo/tree.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kOwnerMayAll = 0700;

void verify(const Cache& cache, const Node& node, FileHashes& hashes) {
  if (node.has_content() && !hashes.is_stored(node.content)) {
    throw cache.damage(Shelf::contents, node.content);
  }
}

// The change from what one output is to what it should be. Whatever is missing is first made under
// the output's spare name. Then the output is renamed away, mended, and renamed back, so under its
// own name it is never half of each.
class Change {
 public:
  Change(const Job& job, const Output& output, const Tree& wanted, FileHashes& hashes)
      : job_(job), output_(output), wanted_(wanted), hashes_(hashes), spare_(output.spare()) {
    compare();
    plan_staging();
  }
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;
  ~Change() {
    if (!staging_) return;
    try {
      os::remove_tree(spare_);
    } catch (const std::system_error&) {
      // The next run removes it.
    }
    std::for_each(parents_made_.rbegin(), parents_made_.rend(), os::remove_empty_folder);
  }

  // Verifies every stored file, and makes the missing ones. Returns how many those are.
  std::size_t stage() {
    std::size_t files = 0;
    if (!grafts_.empty()) {
      staging_ = true;
      parents_made_ = os::make_folders(tidy(parent_of(output_.path)));
      if (kept_[0]) os::make_folder(spare_, kOwnerMayAll);
    }
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      if (kept_[i]) continue;
      if (wanted_[i].is_folder()) {
        os::make_folder(staged_[i], kOwnerMayAll);
      } else {
        ++files;
      }
    }
    in_parallel(wanted_.size(), [&](std::size_t i) {
      const Node& node = wanted_[i];
      if (!kept_[i] && node.kind == Node::Kind::file) return write_file(node, staged_[i]);
      verify(job_.cache, node, hashes_);
      if (!kept_[i] && node.kind == Node::Kind::link) os::make_link(node.target.text, staged_[i]);
    });
    return files;
  }

  void commit() {
    if (grafts_.empty() && stale_.empty() && !modes_differ_) return;
    const std::string& path = output_.path;
    const std::string outgoing = output_.outgoing();
    for (const auto& [i, mode] : kept_folder_modes_)
      require_changeable(join(path, wanted_[i].path.text));
    // Something may have taken a missing name since we looked.
    for (const std::size_t i : grafts_) stale_.insert(wanted_[i].path.text);
    const bool present = os::look_at(path).has_value();
    // An overlay file system cannot rename the folders of its lower layers; those are mended in
    // place.
    const std::string work = present && os::try_rename(path, outgoing) ? outgoing : path;
    try {
      rescue(job_, hashes_, output_, work, stale_);
    } catch (...) {
      if (work != path) os::rename(work, path);
      throw;
    }
    if (kept_[0]) {
      mend(work);
      if (work != path) os::rename(work, path);
    } else {
      set_folder_modes(spare_);
      if (present) os::remove_tree(work);
      os::rename(spare_, path);
    }
  }

 private:
  // Finds which of the wanted nodes are there already, and what else is.
  void compare() {
    kept_.resize(wanted_.size());
    for (std::size_t i = 0; i < wanted_.size(); ++i) index_.emplace(wanted_[i].path.text, i);
    Tree present;
    try {
      present = scan_tree(output_.path);
    } catch (const std::system_error& failure) {
      if (failure.code() != std::errc::permission_denied) throw;
      present.emplace_back().kind = Node::Kind::special;  // so that all of it is replaced
    }

    std::vector<char> right(present.size());
    in_parallel(present.size(), [&](std::size_t i) { right[i] = is_right(present[i]); });
    for (std::size_t i = 0; i < present.size(); ++i) {
      const std::string& path = present[i].path.text;
      if (right[i]) {
        const std::size_t at = index_.at(path);
        kept_[at] = true;
        if (present[i].is_folder()) kept_folder_modes_.emplace(at, present[i].mode);
        modes_differ_ |= present[i].is_folder() && present[i].mode != wanted_[at].mode;
      } else if (i == 0 || is_kept(parent_of(path))) {
        stale_.insert(path);
      }
    }
  }

  [[nodiscard]] bool is_kept(std::string_view path) const {
    const auto found = index_.find(path);
    return found != index_.end() && kept_[found->second];
  }

  [[nodiscard]] bool is_right(const Node& node) const {
    const auto found = index_.find(node.path.text);
    if (found == index_.end()) return false;
    const Node& wanted = wanted_[found->second];
    if (node.is_folder()) return wanted.is_folder();
    if (node.kind != wanted.kind) return false;
    if (node.kind == Node::Kind::link) return node.target == wanted.target;
    // A wrong mode is not simply set, because the file may be hard-linked from elsewhere.
    if (node.mode != wanted.mode || node.size != wanted.size) return false;
    try {
      return hashes_.of(join(output_.path, node.path.text), node.stamp) == wanted.content;
    } catch (const std::system_error&) {
      return false;
    }
  }

  // A graft is a missing node whose folder is there. It is staged with all that lies below it.
  void plan_staging() {
    staged_.resize(wanted_.size());
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      if (kept_[i]) continue;
      const std::string& path = wanted_[i].path.text;
      if (i == 0 || is_kept(parent_of(path))) {
        grafts_.push_back(i);
        staged_[i] = i == 0 ? spare_ : join(spare_, std::to_string(i));
      } else {
        staged_[i] = join(staged_[index_.at(parent_of(path))], name_of(path));
      }
    }
  }

  void write_file(const Node& node, const std::string& path) const {
    os::Descriptor file = os::create_file(path, 0600);
    file.set_name("cannot restore " + join(output_.path, node.path.text));
    job_.cache.read_content(node.content, [&](std::string_view piece) {
      if (os::interruption() != 0) throw Interrupted{os::interruption()};
      file.write(piece);
    });
    os::set_mode(file, node.mode);
    file.close();
  }

  void mend(const std::string& root) {
    for (auto& [i, mode] : kept_folder_modes_) {
      if ((mode & kOwnerMayAll) == kOwnerMayAll) continue;
      mode |= kOwnerMayAll;
      os::set_mode(join(root, wanted_[i].path.text), mode);
    }
    for (const std::string& path : stale_) os::remove_tree(join(root, path));
    for (const std::size_t i : grafts_) os::rename(staged_[i], join(root, wanted_[i].path.text));
    set_folder_modes(root);
  }

  // Last and from the inside out, since a mode may shut us out.
  void set_folder_modes(const std::string& root) const {
    for (std::size_t i = wanted_.size(); i-- > 0;) {
      const Node& node = wanted_[i];
      if (node.is_folder() && (!kept_[i] || kept_folder_modes_.at(i) != node.mode)) {
        os::set_mode(join(root, node.path.text), node.mode);
      }
    }
  }

  const Job& job_;
  const Output& output_;
  const Tree& wanted_;
  FileHashes& hashes_;
  std::string spare_;

  // Numbers are places in wanted_.
  std::unordered_map<std::string_view, std::size_t> index_;
  std::vector<bool> kept_;
  std::unordered_map<std::size_t, unsigned> kept_folder_modes_;
  std::vector<std::size_t> grafts_;
  std::vector<std::string> staged_;
  std::set<std::string> stale_;  // the topmost names that must go
  bool modes_differ_ = false;

  bool staging_ = false;
  std::vector<std::string> parents_made_;
};

}  // namespace

std::size_t restore(const Job& job, const StoredRun& run, FileHashes& hashes) {
  std::optional<os::DeferredInterrupts> deferred;  // outlasts the cleaning up
  std::vector<std::unique_ptr<Change>> changes;
  std::size_t files = 0;
  try {
    for (std::size_t i = 0; i < job.outputs.size(); ++i) {
      changes.push_back(std::make_unique<Change>(job, job.outputs[i], run.outputs[i], hashes));
    }
    deferred.emplace();
    for (const auto& change : changes) files += change->stage();
    for (const auto& change : changes) change->commit();
  } catch (...) {
    // Last first, for an earlier change may have made the folder that a later one stages in.
    while (!changes.empty()) changes.pop_back();
    throw;
  }
  return files;
}

void verify(const Cache& cache, const StoredRun& run, FileHashes& hashes) {
  for (const Tree& tree : run.outputs) {
    in_parallel(tree.size(), [&](std::size_t i) { verify(cache, tree[i], hashes); });
  }
}

}  // namespace canon::memo
