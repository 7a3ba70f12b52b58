// The commands that look after a cache as a whole: list, gc and clear.
#include <canon/explain.hpp>

#include <algorithm>
#include <unordered_set>

#include "tools/common/host.hpp"
#include "tools/memo/aside.hpp"
#include "tools/memo/commands.hpp"
#include "tools/memo/recovery.hpp"
#include "tools/memo/tree.hpp"

namespace canon::memo {
namespace {

constexpr std::chrono::days kDefaultAge{30};
constexpr std::chrono::days kRecoveryAge{30};
constexpr std::array kShelves{Shelf::runs, Shelf::jobs, Shelf::known, Shelf::contents};

std::int64_t ago(std::chrono::nanoseconds age) { return os::now() - age.count(); }

// False if there is nothing there yet. Throws if there is something, and it is not a cache.
bool exists(const Cache& cache) {
  if (cache.is_marked()) return true;
  // A first run may be making the mark just now.
  if (!os::look_at(cache.folder()) || os::list_folder(cache.folder()).empty()) return false;
  if (cache.is_marked()) return true;
  throw Failure(cache.folder() + " does not carry the mark of a bxm-memo cache; it is left alone");
}

// Reports damage, and gives nothing for it.
std::optional<StoredRun> read_run(const Cache& cache, const Digest& name) {
  try {
    std::optional<StoredRun> run = cache.read<StoredRun>(Shelf::runs, name);
    if (run && run->key != name) throw cache.damage(Shelf::runs, name);
    return run;
  } catch (const Damage& damage) {
    say(damage.what());
    return std::nullopt;
  }
}

// Chooses the files that stay, within limits on their age and their total size.
class Selection {
 public:
  Selection(const Cache& cache, std::int64_t oldest, std::uint64_t room)
      : cache_(cache), oldest_(oldest), room_(room) {}

  // Goes from the most recently used to the least, and stops at the first that does not fit.
  void keep_recent() {
    for (const Digest& name : recent(Shelf::runs)) {
      const std::optional<StoredRun> run = read_run(cache_, name);
      if (run && !keep(files_of(*run))) break;
    }
    for (const Digest& name : recent(Shelf::known)) {
      if (!keep({cache_.path(Shelf::known, name)})) break;
    }
  }

  // Removes the rest, and says how much that was. Runs go first, so a kill leaves none without its
  // contents.
  [[nodiscard]] std::string remove_others() const {
    std::size_t runs = 0;
    std::uint64_t bytes = 0;
    for (const Shelf shelf : kShelves) {
      for (const Digest& name : cache_.names(shelf)) {
        const std::string path = cache_.path(shelf, name);
        if (kept_.contains(path)) continue;
        runs += shelf == Shelf::runs;
        bytes += stamp_of(path).size;
        os::remove_tree(path);
      }
    }
    cache_.sweep();
    return "removed " + std::to_string(runs) + " result(s) and freed " + show_size(bytes);
  }

 private:
  using Paths = std::unordered_set<std::string>;

  static os::Stamp stamp_of(const std::string& path) {
    return os::look_at(path).value_or(os::Facts()).stamp;
  }

  [[nodiscard]] std::vector<Digest> recent(Shelf shelf) const {
    std::vector<std::pair<std::int64_t, Digest>> dated;
    for (const Digest& name : cache_.names(shelf)) {
      const std::int64_t used = stamp_of(cache_.path(shelf, name)).modified;
      if (used >= oldest_) dated.emplace_back(used, name);
    }
    std::sort(dated.rbegin(), dated.rend());
    std::vector<Digest> names(dated.size());
    std::transform(dated.begin(), dated.end(), names.begin(), [](auto& d) { return d.second; });
    return names;
  }

  [[nodiscard]] Paths files_of(const StoredRun& run) const {
    Paths paths{cache_.path(Shelf::runs, run.key), cache_.path(Shelf::jobs, run.job)};
    if (run.log) paths.insert(cache_.path(Shelf::contents, run.log->content));
    for (const Tree& tree : run.outputs) {
      for (const Node& node : tree) {
        if (node.has_content()) paths.insert(cache_.path(Shelf::contents, node.content));
      }
    }
    return paths;
  }

  bool keep(Paths paths) {
    std::uint64_t more = 0;
    for (const std::string& path : paths) more += kept_.contains(path) ? 0 : stamp_of(path).size;
    if (more > room_) return false;
    room_ -= more;
    kept_.merge(paths);
    return true;
  }

  const Cache& cache_;
  std::int64_t oldest_;
  std::uint64_t room_;
  Paths kept_;
};

void prune(const Options& options, std::int64_t oldest, std::uint64_t room) {
  const Cache cache(cache_folder(options));
  if (!exists(cache)) return;
  os::Descriptor alone = cache.lock(os::Sharing::exclusive);
  Selection selection(cache, oldest, room);
  selection.keep_recent();
  const std::string summary = selection.remove_others();
  alone.close();
  if (!options.quiet) say(summary);
}

std::string describe(const StoredRun& run) {
  std::size_t files = 0;
  std::uint64_t bytes = 0;
  for (const Tree& tree : run.outputs) {
    files += count_files(tree);
    for (const Node& node : tree) bytes += node.size;
  }
  return os::format_time(run.stored, "%Y-%m-%d %H:%M:%S  ") + run.key.hex().substr(0, 12) + "  " +
         printable(run.label.text) + ": " + show_files(files) + ", " + show_size(bytes) +
         ", the run took " + show_time(std::chrono::nanoseconds(run.took)) + '\n';
}

}  // namespace

int list(const Options& options) {
  const Cache cache(cache_folder(options));
  std::vector<std::pair<std::int64_t, std::string>> lines;
  for (const Digest& name : cache.names(Shelf::runs)) {
    if (const auto run = read_run(cache, name)) lines.emplace_back(run->stored, describe(*run));
  }
  std::sort(lines.rbegin(), lines.rend());
  std::string text;
  for (const auto& line : lines) text += line.second;
  os::Descriptor::standard_output().write(text);
  return 0;
}

int collect_garbage(const Options& options) {
  const bool any_age = options.max_size && !options.older_than;
  prune(options, any_age ? INT64_MIN : ago(options.older_than.value_or(kDefaultAge)),
        options.max_size.value_or(UINT64_MAX));

  const std::string state = state_folder();
  if (!os::is_folder(state)) return 0;
  // Another gc would remove things from under us.
  const os::Descriptor alone = os::lock_folder(state, os::Sharing::exclusive);
  const std::size_t expired = expire_recovery_folders(state, ago(kRecoveryAge));
  if (expired > 0 && !options.quiet) {
    say("removed " + std::to_string(expired) + " recovery folder(s) older than 30 days");
  }
  recover_abandoned_asides(state, ago(kRecoveryAge));
  return 0;
}

int clear(const Options& options) {
  prune(options, INT64_MAX, 0);
  return 0;
}

}  // namespace canon::memo
