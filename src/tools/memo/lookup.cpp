#include "tools/memo/lookup.hpp"

#include <map>
#include <ranges>
#include <set>
#include <system_error>

#include "tools/memo/parallel.hpp"

namespace canon::memo {
namespace {

// Calls `compare(old, new)` for each name in two sorted lists, with null for an absent one.
template <class Item, class Field, class Compare>
void pair_up(const std::vector<Item>& before, const std::vector<Item>& now, Field Item::* name,
             Compare compare) {
  auto a = before.begin();
  auto b = now.begin();
  while (a != before.end() || b != now.end()) {
    const auto order = a == before.end() ? std::strong_ordering::greater
                       : b == now.end()  ? std::strong_ordering::less
                                         : (*a).*name <=> (*b).*name;
    const Item* const old_item = std::is_lteq(order) ? &*a++ : nullptr;
    const Item* const new_item = std::is_gteq(order) ? &*b++ : nullptr;
    compare((old_item != nullptr ? old_item : new_item)->*name, old_item, new_item);
  }
}

// Null if there is none.
const char* difference(const Input& input, const State& now) {
  if (input.kind == Kind::empty_or_absent) {
    return now.kind == Kind::absent || (now.kind == Kind::file && now.content == sha256(""))
               ? nullptr
               : "changed";
  }
  if (now.kind != input.kind) {
    return input.kind == Kind::absent ? "was added"
           : now.kind == Kind::absent ? "was removed"
                                      : "changed its type";
  }
  if (input.content && input.content != now.content) return "changed";
  return input.mode && input.mode != now.mode ? "changed its permissions" : nullptr;
}

// What the job's stored runs have left at each path.
class Products {
 public:
  explicit Products(const std::vector<std::string>& runs) : runs_(runs) {}

  bool include(const std::string& path, const State& state) {
    const auto is_known = [&] {
      const auto [first, last] = states_.equal_range(path);
      return std::any_of(first, last, [&](const auto& entry) { return entry.second == state; });
    };
    while (!is_known() && loaded_ < runs_.size()) {
      try {
        for (const Change& change :
             read_record<StoredRun>(runs_[loaded_++]).value_or(StoredRun()).changes) {
          states_.emplace(change.path.text, change.after);
        }
      } catch (const Damage&) {
        // It is reported when its turn comes.
      }
    }
    return is_known();
  }

 private:
  const std::vector<std::string>& runs_;
  std::size_t loaded_ = 0;
  std::multimap<std::string, State> states_;
};

// Compares one stored run with how things are.
class Comparison {
 public:
  Comparison(const Job& job, FileHashes& hashes, Products& products, Match& match)
      : job_(job), hashes_(hashes), products_(products), match_(match), run_(match.run) {}

  // Without `in_full` it stops at the first kind of difference.
  std::vector<std::string> reasons(const std::vector<Input>& declared, bool in_full,
                                   std::set<std::string>& suspects) {
    const auto goes_on = [&] { return in_full || reasons_.empty(); };
    // What set an earlier run apart is likely to do so again, and is quickly checked.
    for (const std::string& path : suspects) {
      const Input* const input = find_path(run_.inputs, path);
      if (input != nullptr && goes_on())
        note_input(path, difference(*input, hashes_.observe(path).state));
    }
    reasons_.append_range(declared_differences(run_, declared, false));
    if (!in_full) compare_settings();
    if (goes_on()) compare_files(suspects);
    if (goes_on()) compare_changes();
    for (const Listing& listing : run_.listings) {
      if (goes_on()) compare_listing(listing, listing.path.text);
    }
    if (reasons_.empty() && run_.folder.text != job_.folder) compare_surroundings();
    std::ranges::sort(reasons_);
    reasons_.erase(std::ranges::unique(reasons_).begin(), reasons_.end());
    if (in_full) compare_settings();
    return std::move(reasons_);
  }

 private:
  void note(bool differs, std::string what) {
    if (differs) reasons_.push_back(std::move(what));
  }
  void note_input(std::string_view path, const char* how) {
    if (how != nullptr) reasons_.push_back(std::format("input {} {}", path, how));
  }

  void compare_settings() {
    const Key& before = run_.key;
    const Key& now = job_.key;
    note(before.arguments != now.arguments, "the arguments changed");
    pair_up(run_.variables, job_.variables, &Variable::name,
            [&](const OsString& name, const Variable* a, const Variable* b) {
              if (a != nullptr && b != nullptr && a->value == b->value) return;
              reasons_.push_back(std::format("environment variable {} changed{} (see --ignore-env)",
                                             name.text,
                                             a == nullptr   ? " from unset"
                                             : b == nullptr ? " to unset"
                                                            : ""));
            });
    note(before.outputs != now.outputs, "the output paths changed");
    note(before.settings != now.settings, "the flags for the environment or network changed");
    note(before.platform != now.platform, "the platform changed");
    note(before.salt != now.salt, "the salt changed");
    note(before.umask != now.umask, "the umask changed");
    if (run_.bound && run_.folder.text != job_.folder) {
      reasons_.push_back("the working folder changed, and the result names " + run_.folder.text);
    }
  }

  // Observes the inputs and the changed paths in one pass over all cores.
  void compare_files(std::set<std::string>& suspects) {
    const std::size_t count = run_.inputs.size();
    match_.present.resize(run_.changes.size());
    std::mutex mutex;
    in_batches(count + run_.changes.size(), [&](std::size_t begin, std::size_t end) {
      os::Looker looker;
      std::int64_t newest = 0;
      for (std::size_t i = std::max(begin, count); i < end; ++i) {
        match_.present[i - count] = hashes_.observe(run_.changes[i - count].path.text, &looker);
      }
      for (std::size_t i = begin; i < std::min(end, count); ++i) {
        const std::string& path = run_.inputs[i].path.text;
        const Observation now = hashes_.observe(path, &looker);
        if (now.state.kind == Kind::file) newest = std::max(newest, now.facts.stamp.modified);
        if (const char* const how = difference(run_.inputs[i], now.state)) {
          const std::lock_guard lock(mutex);
          note_input(path, how);
          if (suspects.size() < kMostSuspects) suspects.insert(path);
        }
      }
      const std::lock_guard lock(mutex);
      match_.newest_input = std::max(match_.newest_input, newest);
    });
  }

  void compare_changes() {
    for (auto [change, now] : std::views::zip(run_.changes, match_.present)) {
      const std::string& path = change.path.text;
      const Change* const parent = find_path(run_.changes, parent_of(path));
      // Whatever was seen through a link is not at this path.
      if (parent != nullptr &&
          match_.present[parent - run_.changes.data()].state.kind != Kind::folder) {
        now = {};
      }
      if (path.starts_with('/') && !job_.owns(path)) {
        reasons_.push_back(std::format("output {} is no longer the job's", path));
      } else if (now.state != change.after && !may_replace(change, now)) {
        reasons_.push_back(std::format("output {} is not as this job found or left it", path));
      }
    }
  }

  bool may_replace(const Change& change, const Observation& now) {
    const bool keeps_mode = change.in_place && change.before.kind == Kind::file &&
                            change.before.mode == change.after.mode;
    if (now.state.kind == Kind::absent) {
      // The command would make a new file, whose mode we know only if it is a usual one.
      return !keeps_mode || change.after.mode == (0666 & ~job_.key.umask);
    }
    if (change.in_place && now.facts.links > 1) return false;  // it would write to all the names
    if (now.state == change.before) return true;
    // mkdir and rmdir fail on a file, whoever made it, and cp goes by what a link leads to.
    const std::array kinds{now.state.kind, change.before.kind, change.after.kind};
    if (std::ranges::contains(kinds, Kind::folder) ||
        (std::ranges::contains(kinds, Kind::link) && !job_.owns(job_.absolute(change.path.text)))) {
      return false;
    }
    return products_.include(change.path.text, now.state) &&
           (!change.in_place ||
            (now.state.kind == Kind::file && now.state.mode == change.after.mode));
  }

  void compare_listing(const Listing& listing, const std::string& path) {
    std::vector<os::Listed> now;
    try {
      const Change* const change = find_path(run_.changes, path);
      const Observation folder =
          change != nullptr ? match_.present[change - run_.changes.data()] : look_at(path);
      if (folder.state.kind == Kind::folder) {
        const Digest hash = hashes_.hash_of_listing(path, folder.facts.stamp);
        if (hash == sha256(listing.entries.text)) return;
        now = os::list_folder(path);
      }
    } catch (const std::system_error&) {
      return note_input(path, "cannot be listed");
    }
    pair_up(split_entries(listing.entries.text), now, &os::Listed::name,
            [&](const std::string& name, const os::Listed* a, const os::Listed* b) {
              if (a != nullptr && b != nullptr && a->type == b->type) return;
              const std::string entry = join(path, name);
              if (find_path(run_.changes, entry) != nullptr ||
                  job_.belongs_to_memo(job_.absolute(entry)) ||
                  (a == nullptr && listing.owned && take_as_leftover(entry))) {
                return;
              }
              note_input(entry, a == nullptr   ? "was added"
                                : b == nullptr ? "was removed"
                                               : "changed its type");
            });
  }

  bool take_as_leftover(const std::string& path) {
    const Observation now = hashes_.observe(path);
    if (!products_.include(path, now.state)) return false;
    if (now.state.kind == Kind::folder) {
      for (const os::Listed& entry : os::list_folder(path)) {
        if (!take_as_leftover(join(path, entry.name))) return false;
      }
    }
    match_.leftovers.emplace_back(path, now);
    return true;
  }

  // A command may have worked out an absolute path from its working folder, as when it searches
  // upwards for its settings. In another checkout the corresponding paths must match as well.
  [[nodiscard]] std::vector<std::string> counterparts(const std::string& path, bool absent) const {
    std::vector<std::string> paths;
    if (!path.starts_with('/')) return paths;
    std::string_view theirs = run_.folder.text;
    std::string_view ours = job_.folder;
    for (; !within(path, theirs); theirs = parent_of(theirs)) ours = parent_of(ours);
    const std::string rest = path == theirs ? "" : relative_to(theirs, path);
    if (theirs != "/" && theirs != ours) paths.push_back(join(ours, rest));
    for (; theirs == "/" && absent && ours != "/"; ours = parent_of(ours)) {
      paths.push_back(join(ours, rest));
    }
    return paths;
  }

  void compare_surroundings() {
    for (const Input& input : run_.inputs) {
      for (const std::string& path : counterparts(input.path.text, input.kind == Kind::absent)) {
        note_input(path, difference(input, hashes_.observe(path).state));
      }
    }
    for (const Listing& listing : run_.listings) {
      for (const auto& path : counterparts(listing.path.text, false))
        compare_listing(listing, path);
    }
  }

  static constexpr std::size_t kMostSuspects = 64;

  const Job& job_;
  FileHashes& hashes_;
  Products& products_;
  Match& match_;
  const StoredRun& run_;
  std::vector<std::string> reasons_;
};

}  // namespace

std::vector<std::string> declared_differences(const StoredRun& run, const std::vector<Input>& now,
                                              bool after_run) {
  std::vector<std::string> reasons;
  pair_up(
      run.declared, now, &Input::path, [&](const OsString& path, const Input* a, const Input* b) {
        if (a != nullptr && b != nullptr && *a == *b) return;
        if ((after_run || a == nullptr) && find_path(run.changes, path.text) != nullptr) return;
        const char* const how =
            a == nullptr ? "was added"
            : b == nullptr
                ? "was removed"
                : difference(*a, {b->kind, b->mode.value_or(0), b->content.value_or(Digest())});
        reasons.push_back(std::format("input {} {}", path.text, how != nullptr ? how : "changed"));
      });
  return reasons;
}

LookupResult look_up(const Job& job, const std::vector<Input>& declared,
                     const StandardInput& standard_input, FileHashes& hashes) {
  const std::string folder = job.cache.runs_of(job.key);
  const std::vector<std::string> runs = hash_named(folder);
  // The job's last run here comes first. With -n it may have had another command line.
  std::vector<std::string> candidates = runs;
  if (!hashes.last_run.empty()) {
    const std::string last = join(job.cache.store(), hashes.last_run);
    std::erase(candidates, last);
    candidates.insert(candidates.begin(), last);
  }
  Products products(runs);
  std::set<std::string> suspects;
  LookupResult result;
  for (const std::string& path : candidates) {
    try {
      std::optional<StoredRun> run = read_record<StoredRun>(path);
      if (!run) continue;
      Match match{path, std::move(*run), {}, {}};
      std::vector<std::string> reasons = Comparison(job, hashes, products, match)
                                             .reasons(declared, result.reasons.empty(), suspects);
      if (const auto& use = match.run.standard_input; use && reasons.empty()) {
        if (standard_input.must_read_ahead(*use)) return {{}, use, {}, {}};
        if (!standard_input.matches(*use)) reasons = {"standard input changed"};
      }
      if (reasons.empty()) return {std::move(match), {}, {}, std::move(result.damaged)};
      if (result.reasons.empty()) result.reasons = std::move(reasons);
    } catch (const Damage& damage) {
      say(damage.what());
      result.damaged.push_back(path);
    }
  }
  if (result.reasons.empty()) {
    result.reasons = {!result.damaged.empty()   ? "its stored result is damaged"
                      : hashes.last_run.empty() ? "no stored run of this job"
                                                : "its result is no longer in the cache"};
  }
  return result;
}

}  // namespace canon::memo
