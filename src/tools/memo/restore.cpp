#include "tools/memo/restore.hpp"

#include <ranges>
#include <set>
#include <system_error>

#include "tools/common/interrupts.hpp"
#include "tools/memo/parallel.hpp"
#include "tools/memo/recovery.hpp"

namespace canon::memo {
namespace {

constexpr unsigned kOwnerMayAll = 0700;

void verify(const Cache& cache, const Change& change, FileHashes& hashes, os::Looker& looker) {
  if (change.after.kind != Kind::file) return;
  const std::string path = cache.content(change.after.content);
  const State stored = hashes.observe(path, &looker).state;
  if (stored.kind != Kind::file || stored.content != change.after.content) throw Damage(path);
}

// Whatever is missing is first made in the staging folder, and then renamed into place in the order
// in which the command wrote it. An output folder is under another name meanwhile, so that under
// its own it is never half old and half new.
class Restore {
 public:
  Restore(const Job& job, const Match& match)
      : job_(job), match_(match), changes_(match.run.changes), staged_(changes_.size()) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() {
    try {
      for (const std::string& output : hidden_) {
        say(std::format("{} is half restored, and waits in {} for the job's next run", output,
                        work_path(output, ".old")));
      }
      if (!staged_roots_.empty()) os::remove_tree(job_.staging_folder());
    } catch (const std::system_error& failure) {
      say(failure.what());  // the next run tries again
    }
  }

  // Verifies every stored file, and makes the missing ones. Returns how many those are.
  std::size_t stage(FileHashes& hashes) {
    std::size_t files = 0;
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      const Change& change = changes_[i];
      if (is_kept(i)) continue;
      if (change.after.kind != Kind::absent) choose_staged_path(i);
      if (is_folder(change.after)) {
        os::make_folder(staged_[i], kOwnerMayAll);
        os::set_mode(staged_[i], change.after.mode | kOwnerMayAll);
      }
      if (change.after.kind == Kind::link) os::make_link(change.target.text, staged_[i]);
      files += change.after.kind == Kind::file || change.after.kind == Kind::link;
    }
    in_batches(changes_.size(), [&](std::size_t begin, std::size_t end) {
      os::Looker looker;
      for (std::size_t i = begin; i < end; ++i) {
        const bool is_new_file = !staged_[i].empty() && changes_[i].after.kind == Kind::file;
        is_new_file ? write_file(changes_[i], staged_[i])
                    : verify(job_.cache, changes_[i], hashes, looker);
      }
    });
    return files;
  }

  void commit() {
    // Contents come before their folders. A file that is replaced goes only with its rename.
    std::vector removals = match_.leftovers;
    for (std::size_t i = changes_.size(); i-- > 0;) {
      if (is_kept(i) || present(i).kind == Kind::absent) continue;
      if (changes_[i].after.kind == Kind::absent || is_folder(changes_[i].after) ||
          is_folder(present(i))) {
        removals.emplace_back(changes_[i].path.text, match_.present[i]);
      }
    }
    std::vector<std::string> touched(std::from_range, removals | std::views::keys);
    for (const std::size_t i : staged_roots_) touched.push_back(changes_[i].path.text);
    open_folders(touched);
    hide_outputs(touched);

    for (const auto& [path, seen] : removals) {
      if (is_as_seen(path, seen)) os::remove_tree(current(path));
    }
    std::ranges::sort(staged_roots_, {}, [&](std::size_t i) { return changes_[i].order; });
    for (const std::size_t i : staged_roots_) {
      is_as_seen(changes_[i].path.text, match_.present[i]);
      move_into_place(staged_[i], current(changes_[i].path.text));
    }
    renew_times();
    // Last and from the inside out, since a mode may shut us out.
    for (std::size_t i = changes_.size(); i-- > 0;) {
      const Change& change = changes_[i];
      if (is_folder(change.after) && present(i) != change.after) {
        modes_[change.path.text] = change.after.mode;
      }
    }
    for (const auto& [path, mode] : modes_ | std::views::reverse) {
      if (os::is_folder(current(path))) os::set_mode(current(path), mode);
    }
    for (; !hidden_.empty(); hidden_.pop_back())
      os::rename(work_path(hidden_.back(), ".old"), hidden_.back());
  }

 private:
  static bool is_folder(const State& state) { return state.kind == Kind::folder; }
  [[nodiscard]] const State& present(std::size_t i) const { return match_.present[i].state; }
  [[nodiscard]] bool is_kept(std::size_t i) const {
    return present(i) == changes_[i].after ||
           (is_folder(present(i)) && is_folder(changes_[i].after));
  }

  // A staged root is something new in a folder that is there. It is staged with all that lies below
  // it.
  void choose_staged_path(std::size_t i) {
    const std::string& path = changes_[i].path.text;
    const Change* const parent = find_path(changes_, parent_of(path));
    if (parent != nullptr && !staged_[parent - changes_.data()].empty()) {
      staged_[i] = join(staged_[parent - changes_.data()], name_of(path));
      return;
    }
    if (staged_roots_.empty()) os::make_folder(staging_, kOwnerMayAll);
    staged_roots_.push_back(i);
    staged_[i] = join(staging_, std::to_string(i));
  }

  void write_file(const Change& change, const std::string& path) const {
    os::Descriptor file = os::create_file(path, 0600);
    file.set_name("cannot restore " + change.path.text);
    job_.cache.read_content(change.after.content, [&](std::string_view piece) {
      if (os::interruption() != 0) throw Interrupted{os::interruption()};
      file.write(piece);
    });
    os::set_mode(file, change.after.mode);
    file.close();
  }

  // Makes sure, before the first change, that each can be made.
  void open_folders(const std::vector<std::string>& paths) {
    for (const std::string_view parent :
         std::set(std::from_range, paths | std::views::transform(parent_of))) {
      const std::string folder = tidy(parent);
      if (!os::can_change(folder)) {
        throw Failure(folder + " belongs to another user, so what it holds cannot be replaced");
      }
      const unsigned mode = look_at(folder).state.mode;
      if ((mode & kOwnerMayAll) != kOwnerMayAll) modes_[folder] = mode;
    }
    for (const auto& [folder, mode] : modes_) os::set_mode(folder, mode | kOwnerMayAll);
  }

  void hide_outputs(const std::vector<std::string>& paths) {
    for (const std::string& place : std::set(std::from_range, job_.owned)) {
      const std::string output = job_.shown(place);
      const auto is_inside = [&](const std::string& path) { return within(path, output); };
      if (std::ranges::count_if(paths, is_inside) < 2 || std::ranges::contains(paths, output) ||
          current(output) != output) {
        continue;
      }
      // A mount point, or a folder in a lower layer of an overlay, is mended in place.
      if (std::rename(output.c_str(), work_path(output, ".old").c_str()) == 0) {
        hidden_.push_back(output);
      }
    }
  }

  [[nodiscard]] std::string current(const std::string& path) const {
    for (const std::string& output : hidden_) {
      if (within(path, output)) return work_path(output, ".old") + path.substr(output.size());
    }
    return path;
  }

  // Whether the path still has what the lookup judged by, read afresh. Anything else is recovered.
  bool is_as_seen(const std::string& name, const Observation& seen) const {
    const std::string path = current(name);
    State now = look_at(path).state;
    if (now.kind == Kind::absent) return false;
    if (now.kind == Kind::file) now.content = sha256(os::open_regular(path));
    if (is_folder(now) ? is_folder(seen.state) && os::list_folder(path).empty()
                       : now == seen.state) {
      return true;
    }
    recover(job_.state, path, name);
    return false;
  }

  static void move_into_place(const std::string& from, const std::string& to) {
    if (os::try_rename(from, to)) return;
    const std::string beside = work_path(to, ".new");  // on the file system of `to`
    os::remove_tree(beside);
    try {
      os::duplicate(from, beside);
      os::rename(beside, to);
    } catch (const std::system_error&) {
      os::remove_tree(beside);
      throw;
    }
  }

  // So that make finds nothing to do, no file stays older than an input or a file written before
  // it.
  void renew_times() const {
    std::vector order(std::from_range, std::views::iota(std::size_t{0}, changes_.size()));
    std::ranges::sort(order, {}, [&](std::size_t i) { return changes_[i].order; });
    bool renewing = false;
    for (const std::size_t i : order) {
      if (changes_[i].after.kind != Kind::file) continue;
      renewing =
          renewing || !is_kept(i) || match_.present[i].facts.stamp.modified < match_.newest_input;
      if (renewing) os::touch(current(changes_[i].path.text));
    }
  }

  const Job& job_;
  const Match& match_;
  const std::vector<Change>& changes_;
  const std::string staging_ = job_.shown(job_.staging_folder());
  std::vector<std::string> staged_;  // for each change; empty if nothing is made for it
  std::vector<std::size_t> staged_roots_;
  std::vector<std::string> hidden_;
  std::map<std::string, unsigned> modes_;  // that folders must have in the end
};

}  // namespace

std::size_t restore(const Job& job, const Match& match, FileHashes& hashes) {
  const os::DeferredInterrupts deferred;
  Restore restore(job, match);
  const std::size_t files = restore.stage(hashes);
  restore.commit();
  return files;
}

void verify(const Cache& cache, const StoredRun& run, FileHashes& hashes) {
  os::Looker looker;
  for (const Change& change : run.changes) verify(cache, change, hashes, looker);
}

}  // namespace canon::memo
