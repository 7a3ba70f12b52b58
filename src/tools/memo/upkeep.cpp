// The commands that look after a cache as a whole: list, gc and clear.
#include <charconv>
#include <ranges>
#include <unordered_set>

#include "tools/common/amounts.hpp"
#include "tools/common/files.hpp"
#include "tools/common/host.hpp"
#include "tools/memo/commands.hpp"
#include "tools/memo/recovery.hpp"

namespace canon::memo {
namespace {

constexpr std::chrono::days kDefaultAge{30};
constexpr std::chrono::days kRecoveryAge{30};

std::int64_t ago(std::chrono::nanoseconds age) { return os::now() - age.count(); }

os::Stamp stamp_of(const std::string& path) {
  return os::look_at(path).value_or(os::Facts()).stamp;
}

// False if there is nothing there yet. Throws if there is something, and it is not a cache.
bool exists(const Cache& cache) {
  if (cache.is_marked()) return true;
  // A first run may be making the mark just now.
  if (!os::look_at(cache.folder()) || os::list_folder(cache.folder()).empty()) return false;
  if (cache.is_marked()) return true;
  throw Failure(cache.folder() + " does not carry the mark of a bxm-memo cache; it is left alone");
}

// Of both formats, the most recently used first.
std::vector<std::string> all_runs(const Cache& cache) {
  std::vector<std::pair<std::int64_t, std::string>> dated;
  std::vector<std::string> folders = hash_named(join(cache.store(), "runs"));
  folders.push_back(join(cache.former_store(), "runs"));
  for (const std::string& folder : folders) {
    for (const std::string& run : hash_named(folder))
      dated.emplace_back(stamp_of(run).modified, run);
  }
  std::ranges::sort(dated, std::greater());
  return {std::from_range, dated | std::views::values};
}

// Reports damage, and gives nothing for it.
std::optional<RunOverview> overview_of(const Cache& cache, const std::string& path) {
  try {
    if (within(path, cache.former_store())) return read_record<RunOverview>(path);
    const std::optional<StoredRun> run = read_record<StoredRun>(path);
    if (!run) return std::nullopt;
    RunOverview overview{run->label, run->stored, run->took, 0, 0, {}};
    if (run->log) overview.contents.push_back(run->log->content);
    for (const Change& change : run->changes) {
      overview.files += change.after.kind == Kind::file || change.after.kind == Kind::link;
      overview.bytes += change.size;
      if (change.after.kind == Kind::file) overview.contents.push_back(change.after.content);
    }
    return overview;
  } catch (const Damage& damage) {
    say(damage.what());
    return std::nullopt;
  }
}

// Keeps what was used since `oldest`, the most recent first, as far as `room` goes. Says how much
// it removed. It needs the exclusive lock.
std::string prune(const Cache& cache, std::int64_t oldest, std::uint64_t room) {
  const os::Descriptor former_lock = lock_folder(cache.former_store(), Sharing::exclusive);
  std::unordered_set<std::string> kept;
  const auto keep = [&](std::unordered_set<std::string> paths) {
    std::uint64_t more = 0;
    for (const std::string& path : paths) more += kept.contains(path) ? 0 : stamp_of(path).size;
    if (more > room) return false;
    room -= more;
    kept.merge(paths);
    return true;
  };
  const std::vector<std::string> runs = all_runs(cache);
  for (const std::string& path : runs) {
    if (stamp_of(path).modified < oldest) break;
    const std::optional<RunOverview> run = overview_of(cache, path);
    if (!run) continue;
    const std::string store = within(path, cache.store()) ? cache.store() : cache.former_store();
    std::unordered_set<std::string> paths{path, hits_path(path)};
    for (const Digest& name : run->contents) paths.insert(join(store, "contents/" + name.hex()));
    if (!keep(std::move(paths))) break;
  }
  for (const std::string& path : hash_named(join(cache.store(), "hashes"))) {
    if (stamp_of(path).modified < oldest || !keep({path})) break;
  }

  std::uint64_t bytes = 0;
  const auto remove_others = [&](const std::vector<std::string>& paths) {
    return std::ranges::count_if(paths, [&](const std::string& path) {
      if (kept.contains(path)) return false;
      bytes += stamp_of(path).size;
      remove_run(path);
      return true;
    });
  };
  // Runs go first, so a kill leaves none without its contents.
  const auto removed = remove_others(runs);
  std::ranges::for_each(hash_named(join(cache.store(), "runs")), os::remove_empty_folder);
  for (const std::string& store : {cache.store(), cache.former_store()}) {
    // The first two are of format 1.
    for (const char* part : {"jobs", "known", "hashes", "contents"})
      remove_others(hash_named(join(store, part)));
  }
  cache.sweep();
  os::remove_tree(join(cache.former_store(), "tmp"));
  return std::format("removed {} result(s) and freed {}", removed, show_size(bytes));
}

void prune(const Options& options, std::int64_t oldest, std::uint64_t room) {
  const Cache cache(cache_folder(options));
  if (!exists(cache)) return;
  os::Descriptor alone = cache.lock(Sharing::exclusive);
  const std::string summary = prune(cache, oldest, room);
  alone.close();
  if (!options.quiet) say(summary);
}

}  // namespace

std::uint64_t cache_size_limit() {
  const std::string text = os::variable("BXM_MEMO_MAX_SIZE").value_or("");
  if (const auto size = cli::parse_size(text.empty() ? "5G" : text)) return *size;
  throw Failure("BXM_MEMO_MAX_SIZE takes a size such as 500M or 2G, not " + cli::quoted(text));
}

// A tally of the bytes written since the last pruning, which left a tenth of the limit free, spares
// most runs the walk through the cache.
void keep_within(const Cache& cache, std::uint64_t limit) {
  try {
    const std::string tally = join(cache.store(), "added");
    std::uint64_t added = 0;
    if (os::look_at(tally).value_or(os::Facts()).type == os::FileType::file) {
      const os::Block text = read_record_bytes(tally).value_or(os::Block());
      std::from_chars(text.view().begin(), text.view().end(), added);
    }
    added += cache.bytes_written();
    if (const auto alone = added > limit / 10 ? try_lock_folder(cache.store()) : os::Descriptor()) {
      prune(cache, INT64_MIN, limit - limit / 10);
      added = 0;
    }
    const os::Descriptor shared = cache.lock(Sharing::shared);
    cache.write(tally, as_bytes(std::to_string(added)));
  } catch (const std::runtime_error&) {
    // A cache that cannot be written to does not grow.
  }
}

int list(const Options& options) {
  const Cache cache(cache_folder(options));
  std::vector<std::pair<std::int64_t, std::string>> lines;
  for (const std::string& path : all_runs(cache)) {
    const std::optional<RunOverview> run = overview_of(cache, path);
    if (!run) continue;
    const std::chrono::nanoseconds took(run->took);
    const std::int64_t hits = stamp_of(hits_path(path)).size;
    lines.emplace_back(
        run->stored,
        std::format("{}  {:.12}  {}: {}, {}, the run took {}, {}\n",
                    os::format_time(run->stored, "%Y-%m-%d %H:%M:%S"), name_of(path),
                    printable(run->label.text), show_files(run->files), show_size(run->bytes),
                    show_time(took),
                    within(path, cache.store())
                        ? std::format("{} hit(s) saved {}", hits, show_time(hits * took))
                        : "stored by 0.1.0 and never used"));
  }
  std::ranges::sort(lines, std::greater());
  os::Descriptor::standard_output().write(
      std::string(std::from_range, lines | std::views::values | std::views::join));
  return 0;
}

int collect_garbage(const Options& options) {
  const bool any_age = options.max_size && !options.older_than;
  prune(options, any_age ? INT64_MIN : ago(options.older_than.value_or(kDefaultAge)),
        options.max_size.value_or(UINT64_MAX));

  // Another gc would remove things from under us.
  const os::Descriptor alone = lock_folder(state_folder(), Sharing::exclusive);
  const std::size_t expired = expire_recovered(state_folder(), ago(kRecoveryAge));
  if (expired > 0 && !options.quiet) {
    say(std::format("removed {} recovery folder(s) older than 30 days", expired));
  }
  return 0;
}

int clear(const Options& options) {
  prune(options, INT64_MAX, 0);
  return 0;
}

}  // namespace canon::memo
